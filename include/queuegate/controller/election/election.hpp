#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/controller/election/leader.hpp"
#include "queuegate/controller/election/reviews_in_flight.hpp"
#include "queuegate/controller/election/term.hpp"
#include "queuegate/kube/lease/lease.hpp"
#include "queuegate/kube/watch/watcher.hpp"

namespace queuegate::controller {

// Contends for the Lease on a thread of its own, and keeps a Term for as long as this replica is the holder.
// kube/lease/lease.hpp explains the timing. Safe to share between threads.
class Election final : private kube::Observer {
 public:
  // Both are called on the election's thread.
  struct Candidate {
    // Whether this replica has read enough of the cluster to lead.
    std::function<bool()> is_qualified;
    std::function<std::unique_ptr<Term>(const kube::Tenure&)> begin_term;
  };

  // The election makes up options.process itself.
  Election(kube::Client& client, const Clock& clock, kube::LeaseOptions options, Seconds watch_timeout,
           Candidate candidate);

  void start();
  // The candidate's qualification or the term's state has changed.
  void wake() { wakeup_.notify(); }
  // Blocks until the Lease is given up for good. leader() goes on working.
  void retire();
  void stop();

  [[nodiscard]] ReviewsInFlight& reviews() { return reviews_; }
  [[nodiscard]] Leader leader() const;
  // True from when this replica is qualified and some leader answers, until retire(). It is false while the
  // Lease cannot be read, because the replica then cannot know where to forward.
  [[nodiscard]] bool ready() const;
  [[nodiscard]] std::uint64_t terms() const { return terms_; }

 private:
  // The watch only says when to read the Lease, so the Lease never acts on an event that came late.
  void observe(JsonView /*lease*/) override { note_change(); }
  void forget(JsonView /*lease*/) override { note_change(); }
  void note_change();

  void run(const std::stop_token& stop);
  void step(kube::Lease& lease, const std::stop_token& stop);
  void match_term(const kube::Lease& lease);
  void hand_over(kube::Lease& lease);
  void publish(const kube::Lease& lease);

  kube::Client& client_;
  const Clock& clock_;
  kube::LeaseOptions options_;
  const Seconds watch_timeout_;
  const Candidate candidate_;
  Wakeup wakeup_;
  ReviewsInFlight reviews_;
  std::atomic<bool> lease_changed_ = false;
  std::atomic<bool> retiring_ = false;
  std::atomic<bool> retired_ = false;
  std::atomic<std::uint64_t> terms_ = 0;

  // The election's thread may hang in a request, so readers compare these times with the clock themselves.
  mutable std::mutex mutex_;
  std::optional<SteadyTime> leading_until_;
  std::optional<kube::LeaseHolder> other_;
  SteadyTime in_contact_until_ = SteadyTime::min();
  bool was_ready_ = false;

  std::unique_ptr<Term> term_;
  std::jthread thread_;
};

}  // namespace queuegate::controller
