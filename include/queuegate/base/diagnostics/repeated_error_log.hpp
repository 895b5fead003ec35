#pragma once

#include <string>
#include <string_view>

#include "queuegate/base/units/time.hpp"

namespace queuegate {

// Logs what a loop keeps running into: when it changes, once a minute while it lasts, and when it is over.
class RepeatedErrorLog {
 public:
  // "watch jobs" is logged as "cannot watch jobs" and "can watch jobs again".
  explicit RepeatedErrorLog(std::string task) : task_(std::move(task)) {}

  void report(std::string cause, std::string_view fix = {});
  void clear();

 private:
  std::string task_;
  std::string cause_;
  SteadyTime logged_;
};

}  // namespace queuegate
