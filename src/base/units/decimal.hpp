#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "queuegate/base/text/text.hpp"
#include "queuegate/base/units/quantity.hpp"

namespace queuegate {

constexpr Int128 power_of_ten(int exponent) { return exponent == 0 ? 1 : 10 * power_of_ten(exponent - 1); }

// The number digits x 10^exponent, with any number of digits.
struct Decimal {
  std::string digits;
  std::int64_t exponent = 0;

  // Consumes "12.5" from the front of the text; either run of digits may be empty.
  static Decimal take(std::string_view& text) {
    const auto take_digits = [&text] {
      const std::string_view run = text.substr(0, text.find_first_not_of("0123456789"));
      text.remove_prefix(run.size());
      return run;
    };
    Decimal number{.digits = std::string(take_digits())};
    if (text.starts_with('.')) {
      text.remove_prefix(1);
      const std::string_view fraction = take_digits();
      number.digits += fraction;
      number.exponent = -static_cast<std::int64_t>(fraction.size());
    }
    return number;
  }

  // Reads the exponent of a suffix such as "e-3" or "E+6".
  static std::optional<std::int64_t> power_in(std::string_view suffix) {
    if (!suffix.starts_with('e') && !suffix.starts_with('E')) {
      return std::nullopt;
    }
    return parse_integer(suffix.substr(suffix.substr(1).starts_with('+') ? 2 : 1));
  }

  void multiply(int factor) {
    int carry = 0;
    for (char& digit : std::views::reverse(digits)) {
      carry += (digit - '0') * factor;
      digit = static_cast<char>('0' + (carry % 10));
      carry /= 10;
    }
    digits.insert(0, std::to_string(carry));
  }

  [[nodiscard]] bool is_whole() const {
    const std::size_t last = digits.find_last_not_of('0');
    return last == std::string::npos || static_cast<std::int64_t>(digits.size() - last - 1) >= -exponent;
  }

  // The number rounded up, or `cap` if `cap` is smaller. `cap` must be at most 10^36.
  [[nodiscard]] Int128 ceiling(Int128 cap) const {
    const auto size = static_cast<std::int64_t>(digits.size());
    Int128 value = 0;
    for (std::int64_t place = 0; place < size + exponent && value <= cap && (place < size || value > 0);
         ++place) {
      value = (value * 10) + (place < size ? digits[place] - '0' : 0);
    }
    return std::min(cap, value + (is_whole() ? 0 : 1));
  }
};

}  // namespace queuegate
