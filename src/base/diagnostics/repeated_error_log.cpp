#include "queuegate/base/diagnostics/repeated_error_log.hpp"

#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/base/runtime/clock.hpp"

namespace queuegate {

void RepeatedErrorLog::report(std::string cause, std::string_view fix) {
  constexpr Seconds reminder_interval{60};
  const SteadyTime now = system_clock().steady();
  if (cause != cause_ || now - logged_ >= reminder_interval) {
    cause_ = std::move(cause);
    logged_ = now;
    log(Level::error, "cannot " + task_, {{"cause", cause_}, {"fix", fix}});
  }
}

void RepeatedErrorLog::clear() {
  if (!cause_.empty()) {
    cause_.clear();
    log(Level::info, "can " + task_ + " again");
  }
}

}  // namespace queuegate
