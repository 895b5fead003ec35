#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace queuegate {

// What a loop sleeps on between its passes. A notice that comes during a pass is kept.
class Wakeup {
 public:
  void notify();
  // Until a notice or the end of the time. False once a stop is requested.
  bool wait(std::chrono::milliseconds longest, const std::stop_token& stop);

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool notified_ = false;
};

// False if a stop cut it short.
bool sleep_for(std::chrono::milliseconds time, const std::stop_token& stop);

}  // namespace queuegate
