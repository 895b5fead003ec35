#pragma once

#include <string>
#include <string_view>

#include "queuegate/base/units/time.hpp"

namespace queuegate {

// Logs an error that a loop meets on every pass, without filling the log. A line is written when the cause
// changes, once a minute while the error lasts, and when the error ends.
class RepeatedErrorLog {
 public:
  // The task "watch jobs" is logged as "cannot watch jobs" and "can watch jobs again".
  explicit RepeatedErrorLog(std::string task) : task_(std::move(task)) {}

  void report(std::string cause, std::string_view fix = {});
  void clear();

 private:
  std::string task_;
  std::string cause_;
  SteadyTime logged_;
};

}  // namespace queuegate
