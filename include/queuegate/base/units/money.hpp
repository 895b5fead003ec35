#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

#include "queuegate/base/units/quantity.hpp"
#include "queuegate/base/units/time.hpp"

namespace queuegate {

// Counted in 10^-15 / 3600 of the currency, so that a Rate times whole seconds needs no rounding.
class Money {
 public:
  constexpr Money() = default;
  static constexpr Money from_ticks(Int128 ticks) { return Money(ticks); }
  // A decimal from 0 to 10^15, with at most 15 places.
  static std::optional<Money> parse(std::string_view text);

  [[nodiscard]] constexpr Int128 ticks() const { return ticks_; }
  // Rounded up to nine places, with no trailing zeros.
  [[nodiscard]] std::string str() const;
  // For charts and metrics only.
  [[nodiscard]] double approximate() const;

  constexpr Money operator+(Money other) const { return Money(ticks_ + other.ticks_); }
  constexpr Money operator-(Money other) const { return Money(ticks_ - other.ticks_); }
  constexpr auto operator<=>(const Money&) const = default;

 private:
  constexpr explicit Money(Int128 ticks) : ticks_(ticks) {}
  Int128 ticks_ = 0;
};

// A price per hour, which is also Money's ticks per second.
class Rate {
 public:
  constexpr Rate() = default;
  static constexpr Rate from_ticks(Int128 ticks) { return Rate(ticks); }
  // A decimal from 0 to 10^9, with at most 15 places.
  static std::optional<Rate> parse(std::string_view text);

  [[nodiscard]] constexpr Int128 ticks() const { return ticks_; }
  // This unit price for an amount of a resource; bytes are priced per GiB. Stops at 10^9 an hour.
  [[nodiscard]] Rate for_amount(std::string_view resource, Quantity amount) const;
  [[nodiscard]] Money over(Seconds duration) const;
  [[nodiscard]] std::string str() const;

  constexpr Rate operator+(Rate other) const { return Rate(ticks_ + other.ticks_); }
  constexpr Rate operator-(Rate other) const { return Rate(ticks_ - other.ticks_); }
  constexpr auto operator<=>(const Rate&) const = default;

 private:
  constexpr explicit Rate(Int128 ticks) : ticks_(ticks) {}
  Int128 ticks_ = 0;
};

}  // namespace queuegate
