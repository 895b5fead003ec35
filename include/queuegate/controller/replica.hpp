#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/controller/watches/unreadable_kind.hpp"
#include "queuegate/engine/engine.hpp"
#include "queuegate/kube/watch/watcher.hpp"

namespace queuegate::controller {

struct ReplicaOptions {
  // None is an empty policy.
  Strings policy_paths;
  // Where the Lease and the ConfigMaps are kept.
  std::string ns;
  // HOST:PORT, at which the other replicas reach this one.
  std::string advertise;
  Seconds handover{5};
  // Globs of WorkloadRecord::kind: the custom kinds to go on without while they are unreadable.
  Strings tolerated_kinds;
};

struct Leader {
  enum class Who : std::uint8_t { nobody, self, other };
  Who who = Who::nobody;
  // The other's advertised address.
  std::string address;
};

struct Stats {
  bool leading = false;
  // How often this replica took the Lease.
  std::uint64_t terms = 0;
  // It leads, but its ledger may be behind the cluster, and so grants nothing.
  bool stale = false;
  // Since the API server last showed that nothing was missed; nothing before the first lists.
  std::optional<std::chrono::milliseconds> sync_age;
  std::vector<UnreadableKind> unreadable_kinds;
  std::uint64_t policy_reloads = 0;
  std::uint64_t policy_reload_failures = 0;
  // The files are broken now, and an earlier policy is in force.
  bool policy_broken = false;
  std::size_t unreadable_checkpoints = 0;
  std::uint64_t checkpoint_write_failures = 0;
};

// One queuegate among its peers: the ledger, and every loop that keeps it true. Each replica follows the
// policy and the ClusterState; only the leader's ledger has workloads. Safe to share between threads.
class Replica {
 public:
  // Loads the policy files, and throws Failure if they are broken.
  Replica(ReplicaOptions options, kube::Client& client, const Clock& clock);
  Replica(const Replica&) = delete;
  Replica& operator=(const Replica&) = delete;
  // Hands over, and ends every loop.
  ~Replica();

  // These two are called before start(), and what they are given must outlive stop().
  // Runs on a thread of its own in each term as leader, from when the ledger is first whole until the
  // token says stop. The ledger may be stale in between: see Engine::can_grant().
  void while_leading(std::function<void(std::stop_token)> loop);
  // After a change of the ledger, its policy or its readiness, on the thread that made it. Must be quick.
  void on_change(std::function<void()> listener);

  // Call it once the advertised port is bound, which proves that an earlier holder of it is dead.
  void start();
  // Stops granting, waits for the reservations to settle (at most `handover`), and gives the Lease up for
  // good. leader() goes on working, so that reviews can be forwarded while the listeners drain.
  void hand_over();
  // Hands over if that is still to do, and ends every loop.
  void stop();

  [[nodiscard]] Engine& engine();
  [[nodiscard]] kube::Client& client();
  [[nodiscard]] const ReplicaOptions& options() const;

  [[nodiscard]] Leader leader() const;
  // Whether Kueue's objects and the ClusterState have been read. Until then any verdict could be wrong.
  [[nodiscard]] bool informed() const;
  // From when it can first decide, or forward to a leader that can, until hand_over(). It stays ready
  // through a failover: an answer of "try again" is retried, and a Service with no endpoint is not.
  [[nodiscard]] bool ready() const;
  [[nodiscard]] Stats stats() const;
  // For a submitter: which unreadable kinds keep the ledger from granting, and the way out. Empty if none.
  [[nodiscard]] std::string obstacle() const;

  // The resource of a WorkloadRecord::kind, in the version that the cluster serves.
  [[nodiscard]] std::optional<ApiResource> resource_of(std::string_view ledger_kind) const;
  // Lists the Pods again, for an observer that has so far kept nothing of them.
  void relist_pods();
  // For WebhookHooks::refresh_kueue. Callers at the same time share one read, and reads are spaced out.
  bool refresh_kueue(const std::string& ns);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace queuegate::controller
