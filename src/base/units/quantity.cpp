#include "queuegate/base/units/quantity.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>

#include "units/decimal.hpp"

namespace queuegate {
namespace {

constexpr Int128 largest_milli = power_of_ten(30);
constexpr Int128 largest_binary_milli = Int128{std::numeric_limits<std::int64_t>::max()} * 1000;
constexpr std::array<std::string_view, 7> binary_suffixes{"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
constexpr std::array<std::string_view, 7> decimal_suffixes{"", "k", "M", "G", "T", "P", "E"};

std::optional<std::int64_t> decimal_power(std::string_view suffix) {
  if (const auto* found = std::ranges::find(decimal_suffixes, suffix); found != decimal_suffixes.end()) {
    return 3 * (found - decimal_suffixes.begin());
  }
  if (const std::size_t small = std::string_view("mun").find(suffix); suffix.size() == 1 && small < 3) {
    return -3 * static_cast<std::int64_t>(small + 1);
  }
  // Kubernetes keeps only the low 32 bits of an exponent.
  const auto power = Decimal::power_in(suffix);
  return power ? std::optional<std::int64_t>(static_cast<std::int32_t>(*power)) : std::nullopt;
}

template <int Step, typename Number>
std::string with_suffix(Number units, const std::array<std::string_view, 7>& suffixes) {
  std::size_t index = 0;
  for (; units != 0 && units % Step == 0 && index + 1 < suffixes.size(); ++index) {
    units /= Step;
  }
  return fmt::to_string(units).append(suffixes.at(index));
}

template <typename Number>
std::string spell(Number milli, bool in_bytes) {
  if (milli % 1000 != 0) {
    return fmt::to_string(milli) + "m";
  }
  if (!in_bytes) {
    return fmt::to_string(milli / 1000);
  }
  std::string binary = with_suffix<1024>(milli / 1000, binary_suffixes);
  std::string decimal = with_suffix<1000>(milli / 1000, decimal_suffixes);
  // Parsing caps an amount that has a binary suffix, so an amount above the cap needs a decimal suffix.
  const bool reads_back = -largest_binary_milli <= milli && milli <= largest_binary_milli;
  return reads_back && binary.size() <= decimal.size() ? binary : decimal;
}

}  // namespace

std::optional<Quantity> Quantity::parse(std::string_view text) {
  text = trim(text);
  if (text.empty()) {
    return std::nullopt;
  }
  const int sign = text.starts_with('-') ? -1 : 1;
  text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  Decimal number = Decimal::take(text);
  number.exponent += 3;
  if (const auto power = decimal_power(text)) {
    number.exponent += *power;
    return Quantity(sign * number.ceiling(largest_milli));
  }
  const auto* binary = std::ranges::find(binary_suffixes, text);
  // Kubernetes reads a bare "Gi" as 0, but not a bare "Pi" or "Ei".
  if (binary == binary_suffixes.end() || (number.digits.empty() && (text == "Pi" || text == "Ei"))) {
    return std::nullopt;
  }
  if (number.is_whole()) {
    // Integer arithmetic is far quicker than multiplying digits. The cap, 2^73, times 2^10 cannot overflow.
    Int128 milli = number.ceiling(largest_binary_milli);
    for (const auto* step = binary_suffixes.begin(); step != binary; ++step) {
      milli = std::min(milli * 1024, largest_binary_milli);
    }
    return Quantity(sign * milli);
  }
  for (const auto* step = binary_suffixes.begin(); step != binary; ++step) {
    number.multiply(1024);
  }
  return Quantity(sign * number.ceiling(largest_binary_milli));
}

Quantity Quantity::times(std::int64_t count) const {
  Int128 product = 0;
  if (__builtin_mul_overflow(milli_, Int128{count}, &product)) {
    return Quantity((milli_ < 0) == (count < 0) ? largest_milli : -largest_milli);
  }
  return Quantity(std::clamp(product, -largest_milli, largest_milli));
}

std::string Quantity::str(std::string_view resource) const {
  // Dividing 128 bits is slow, and rarely needed.
  const auto narrow = static_cast<std::int64_t>(milli_);
  return narrow == milli_ ? spell(narrow, counted_in_bytes(resource))
                          : spell(milli_, counted_in_bytes(resource));
}

bool counted_in_bytes(std::string_view resource) {
  return resource == "memory" || resource == "ephemeral-storage" || resource == "storage" ||
         resource.starts_with("hugepages-");
}

std::string quantity_hint(std::string_view text) {
  std::string guess;
  for (const char letter : text) {
    if (letter != ' ' && letter != '_' && letter != 'b' && letter != 'B') {
      guess += letter == 'i' || letter == 'I'
                   ? 'i'
                   : static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
    }
  }
  if (guess.ends_with('K')) {
    guess.back() = 'k';
  }
  const bool has_number = guess.find_first_of("0123456789") != std::string::npos;
  return has_number && Quantity::parse(guess) ? guess : "";
}

}  // namespace queuegate
