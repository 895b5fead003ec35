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

struct WorkloadWatchOptions {
  // queuegate's own namespace, where the probes are written.
  std::string ns;
  Seconds timeout = kube::default_watch_timeout;
  // Globs of the custom kinds that the ledger goes on without while they are unreadable.
  Strings tolerated_kinds;
};

// Watches the workloads into the engine, and tells the engine whether it is synced. Safe to share between
// threads, but only one thread at a time may call follow() and stop().
class WorkloadWatches {
 public:
  // `changed` is called when has_synced() may have changed, or follow() has work. It must be quick.
  WorkloadWatches(kube::Client& client, const Clock& clock, Engine& engine, ServedKinds& served,
                  WorkloadWatchOptions options, std::function<void()> changed);
  WorkloadWatches(const WorkloadWatches&) = delete;
  WorkloadWatches& operator=(const WorkloadWatches&) = delete;
  ~WorkloadWatches();

  // Gives the engine the policy. If the ledger's records lack something that the policy needs, the engine is
  // not synced until follow() has listed the workloads again.
  void set_policy(const PolicyPtr& policy);
  // Starts, restarts and stops watches, to match the policy and the kinds that the cluster serves.
  void follow();
  void stop();
  void relist_pods();

  // Whether every kind has been listed, and no watch has failed since.
  [[nodiscard]] bool has_synced() const;
  // Asks which kinds are served, and has each watch prove that it is not behind (see Watcher::catch_up).
  // False if the API server did not say, and the call must be repeated.
  bool begin_catch_up(const std::stop_token& stop);
  // Whether the ledger is synced, and has every change that was stored before begin_catch_up().
  [[nodiscard]] bool has_caught_up() const;

  [[nodiscard]] std::vector<UnreadableKind> unreadable_kinds() const;
  [[nodiscard]] bool is_blocked_by_unreadable_kind() const;
  // When the watch that has been silent for longest was last heard from.
  [[nodiscard]] std::optional<SteadyTime> last_heard() const;

 private:
  class Source;
  using Sources = std::map<std::string, std::unique_ptr<Source>>;

  [[nodiscard]] bool has_synced_locked() const;
  [[nodiscard]] bool reads_core_kinds() const;
  void tell_engine_locked();

  kube::Client& client_;
  const Clock& clock_;
  Engine& engine_;
  ServedKinds& served_;
  const WorkloadWatchOptions options_;
  const std::function<void()> changed_;

  mutable std::mutex mutex_;
  // The policy needs new records, so every source must start afresh.
  bool outdated_ = true;
  Served followed_;
  // By WorkloadRecord::kind.
  Sources sources_;
};

}  // namespace queuegate::controller
