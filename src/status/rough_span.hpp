#pragma once

#include <algorithm>
#include <string>

#include "queuegate/base/units/time.hpp"

namespace queuegate::status {

// The time between two moments, for a person to read. From ten minutes on, the seconds are left out.
inline std::string rough_span(Time from, Time until) {
  const Seconds span = std::max(Seconds{0}, std::chrono::round<Seconds>(until - from));
  return format_duration(span < std::chrono::minutes{10} ? span
                                                         : std::chrono::round<std::chrono::minutes>(span));
}

}  // namespace queuegate::status
