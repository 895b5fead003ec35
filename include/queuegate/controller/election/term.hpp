#pragma once

#include <atomic>
#include <functional>
#include <thread>
#include <vector>

#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/controller/store/queue_store.hpp"
#include "queuegate/controller/store/spend_store.hpp"
#include "queuegate/controller/watches/workload_watches.hpp"
#include "queuegate/kube/lease/lease.hpp"

namespace queuegate::controller {

// What a leader works with. All of it outlives every term.
struct LeaderDependencies {
  kube::Client& client;
  const Clock& clock;
  std::string ns;
  Engine& engine;
  WorkloadWatches& watches;
  PolicySource& policy;
  const ServedKinds& served;
  SpendStats& spend_stats;
  // Notified when the feed has work or has changed.
  Wakeup& watches_changed;
  std::vector<std::function<void(std::stop_token)>> loops;
};

// One time as leader: it waits out the handover, fills the ledger, and runs what only a leader may.
class Term {
 public:
  // `began_answering` is called on the term's own thread.
  Term(const LeaderDependencies& dependencies, const kube::Tenure& tenure,
       std::function<void()> began_answering);
  Term(const Term&) = delete;
  Term& operator=(const Term&) = delete;
  // Leaves the ledger closed and empty.
  ~Term();

  [[nodiscard]] const kube::Tenure& tenure() const { return tenure_; }
  // Since the ledger was first whole, or an unreadable kind was first found to keep it from that. A replica
  // that is out of the Service could not tell anybody why, nor admit what needs no ledger.
  [[nodiscard]] bool answering() const { return answering_; }

  void renewed(SteadyTime grant_until);
  // For good. The watches go on, so that reservations are confirmed.
  void stop_granting();
  // Ends the loops, and writes a last checkpoint.
  void finish();

 private:
  void run(const std::stop_token& stop);
  bool prepare(const std::stop_token& stop);
  [[nodiscard]] std::vector<std::jthread> start_serving();
  [[nodiscard]] bool may_write() const;

  const LeaderDependencies& dependencies_;
  const kube::Tenure tenure_;
  const std::function<void()> began_answering_;
  std::atomic<SteadyTime> grant_until_;
  // Since the ledger was first whole.
  std::atomic<bool> serving_ = false;
  std::atomic<bool> answering_ = false;
  bool granting_ = true;
  SpendStore spend_;
  QueueStore drains_;
  std::jthread thread_;
};

}  // namespace queuegate::controller
