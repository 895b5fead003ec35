#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <thread>

#include "queuegate/controller/election/term.hpp"
#include "queuegate/controller/replica.hpp"

namespace queuegate::controller {

// Contends for the Lease on a thread of its own, and has a Term for as long as it holds it.
class Election {
 public:
  Election(const LeaderDependencies& dependencies, ReplicaOptions options)
      : dependencies_(dependencies), options_(std::move(options)) {}

  void start();
  // The replica knows enough of the cluster to lead.
  void qualify();
  // Blocks until the Lease is given up.
  void retire();
  void stop();

  [[nodiscard]] Leader leader() const;
  [[nodiscard]] bool ready() const { return ready_ && !retiring_; }
  [[nodiscard]] std::uint64_t terms() const { return terms_; }

 private:
  void run(const std::stop_token& stop);
  void match_term(const kube::Lease& lease);
  void hand_over(kube::Lease& lease);
  void publish(const kube::Lease& lease);

  const LeaderDependencies& dependencies_;
  const ReplicaOptions options_;
  Wakeup wakeup_;
  std::atomic<bool> qualified_ = false;
  std::atomic<bool> retiring_ = false;
  std::atomic<bool> retired_ = false;
  std::atomic<bool> ready_ = false;
  std::atomic<std::uint64_t> terms_ = 0;

  mutable std::mutex mutex_;
  bool leading_ = false;
  std::optional<kube::LeaseHolder> other_;

  std::unique_ptr<Term> term_;
  std::jthread thread_;
};

}  // namespace queuegate::controller
