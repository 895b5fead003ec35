#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace queuegate {

// Lets a loop sleep between its passes. A notify() during a pass makes the next wait() return at once.
class Wakeup {
 public:
  void notify();
  // Waits for a notify(), for at most `longest`. Returns false once a stop is requested.
  bool wait(std::chrono::milliseconds longest, const std::stop_token& stop);

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool notified_ = false;
};

// Returns false if a stop request ended the sleep.
bool sleep_for(std::chrono::milliseconds time, const std::stop_token& stop);

}  // namespace queuegate
