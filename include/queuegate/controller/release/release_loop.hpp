#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "queuegate/controller/replica.hpp"

namespace queuegate::controller {

// Runs the line while the replica leads: it releases held workloads, tells the others why they wait, and
// keeps the QueueStatus objects current. Make it before Replica::start(), and keep it until Replica::stop().
// Safe to share between threads.
class ReleaseLoop {
 public:
  using ReleaseListener = std::function<void(std::chrono::microseconds waited)>;

  ReleaseLoop(Replica& replica, const Clock& clock, ReleaseListener on_release);
  ReleaseLoop(const ReleaseLoop&) = delete;
  ReleaseLoop& operator=(const ReleaseLoop&) = delete;
  ~ReleaseLoop();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace queuegate::controller
