#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace queuegate {

using Seconds = std::chrono::seconds;
using Time = std::chrono::sys_time<std::chrono::microseconds>;
using SteadyTime = std::chrono::steady_clock::time_point;

// A duration is capped at this span before being added to a Time, so that the sum cannot overflow.
inline constexpr Seconds longest_span{100LL * 365 * 24 * 3600};

// Reads "90s", "1h30m", "5d", "24:00:00", or a number of seconds.
std::optional<Seconds> parse_duration(std::string_view text);
// "1h30m", "24h", "5d".
std::string format_duration(Seconds duration);

// Reads RFC 3339, or a date alone, which means the start of that day in UTC.
std::optional<Time> parse_time(std::string_view text);
// "2027-01-31T10:00:00Z".
std::string format_time(Time time);
// Writes six fractional digits, as Leases and the held stamp need.
std::string format_micro_time(Time time);

}  // namespace queuegate
