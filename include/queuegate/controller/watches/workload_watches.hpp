#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "queuegate/controller/watches/served_kinds.hpp"
#include "queuegate/controller/watches/unreadable_kind.hpp"
#include "queuegate/engine/engine.hpp"
#include "queuegate/kube/watch/watcher.hpp"

namespace queuegate::controller {

// The served resource of a WorkloadRecord::kind.
std::optional<ApiResource> find_resource(const Policy& policy, const Served& served,
                                         std::string_view ledger_kind);

// Watches the workloads into the ledger, and keeps the ledger from granting whenever it may have missed one.
// Safe to share between threads, but only one may call follow() and stop().
class WorkloadWatches {
 public:
  // `changed` is called when whole() may have changed, or follow() has work. `tolerated` are globs of the
  // custom kinds that the ledger goes on without while they are unreadable.
  WorkloadWatches(kube::Client& client, const Clock& clock, Engine& engine, Strings tolerated,
                  std::function<void()> changed);
  WorkloadWatches(const WorkloadWatches&) = delete;
  WorkloadWatches& operator=(const WorkloadWatches&) = delete;
  ~WorkloadWatches();

  // If the facts that are kept do not serve it, nothing is granted until follow() has read them again.
  void set_policy(const PolicyPtr& policy);
  void relist_pods();

  // Starts, restarts and stops the watches.
  void follow(const Served& served);
  // From now on the ledger may grant whenever it is whole.
  void open();
  // Ends the watches, and closes and empties the ledger.
  void stop();

  // Whether the ledger has every workload.
  [[nodiscard]] bool has_synced() const;
  [[nodiscard]] std::vector<UnreadableKind> unreadable_kinds() const;
  [[nodiscard]] std::optional<SteadyTime> last_heard() const;

  // Asks the API server about the reservations whose time is up.
  void settle_overdue(const Served& served, const std::stop_token& stop = {});

  // Lists the workloads whose charges a LimitRange or a RuntimeClass has changed. For one thread.
  void reread(const Served& served, const std::stop_token& stop = {});

 private:
  class Source;
  using Sources = std::map<std::string, std::unique_ptr<Source>>;

  [[nodiscard]] bool has_synced_locked() const;
  [[nodiscard]] bool reads_core_kinds() const;
  void tell_ledger();

  kube::Client& client_;
  const Clock& clock_;
  Engine& engine_;
  const Strings tolerated_;
  const std::function<void()> changed_;
  Strings namespaces_to_reread_;

  mutable std::mutex mutex_;
  // The sources have yet to be started for the policy's facts.
  bool outdated_ = true;
  bool open_ = false;
  Served followed_;

  // By WorkloadRecord::kind.
  Sources sources_;
};

}  // namespace queuegate::controller
