#include "parse/scalars.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <limits>
#include <string>

namespace queuegate {
namespace {

using Word = std::string_view;
constexpr auto true_words =
    std::to_array<Word>({"y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE"});
constexpr auto false_words =
    std::to_array<Word>({"n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE"});
constexpr auto null_words = std::to_array<Word>({"", "~", "null", "Null", "NULL"});
constexpr auto infinity_words = std::to_array<Word>({".inf", ".Inf", ".INF"});
constexpr auto nan_words = std::to_array<Word>({".nan", ".NaN", ".NAN"});

bool is_among(const auto& words, std::string_view text) {
  return std::ranges::find(words, text) != words.end();
}

std::string_view without_sign(std::string_view text) {
  return text.substr(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
}

int take_radix(std::string_view& digits) {
  if (digits.size() < 2 || digits.front() != '0') {
    return 10;
  }
  const std::size_t prefix = std::string_view("bBoOxX").find(digits[1]);
  if (prefix == std::string_view::npos) {
    return 8;
  }
  digits.remove_prefix(2);
  return std::array{2, 8, 16}.at(prefix / 2);
}

std::optional<json::Cell> resolve_integer(std::string_view digits, bool negative) {
  const int radix = take_radix(digits);
  std::uint64_t size = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), size, radix);
  if (error != std::errc{} || end != digits.end()) {
    return std::nullopt;
  }
  if (size > std::numeric_limits<std::int64_t>::max()) {
    return negative ? -static_cast<double>(size) : static_cast<double>(size);
  }
  return negative ? -static_cast<std::int64_t>(size) : static_cast<std::int64_t>(size);
}

std::optional<json::Cell> resolve_real(std::string_view digits, bool negative) {
  // from_chars would also take "inf", "nan" and a second sign.
  if (digits.find_first_of("0123456789.") != 0) {
    return std::nullopt;
  }
  double size = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), size);
  if (error != std::errc{} || end != digits.end()) {
    return std::nullopt;
  }
  return number_value(negative ? -size : size);
}

std::optional<json::Cell> resolve_number(std::string_view text) {
  std::string plain(text);
  std::erase(plain, '_');
  const bool negative = plain.starts_with('-');
  const auto whole = resolve_integer(without_sign(plain), negative);
  return whole ? whole : resolve_real(without_sign(plain), negative);
}

}  // namespace

std::optional<json::Cell> resolve_plain(std::string_view text) {
  if (text.substr(0, 1).find_first_of("0123456789+-.") == 0) {
    return resolve_number(text);
  }
  if (text.size() > std::string_view("false").size()) {
    return std::nullopt;
  }
  if (is_among(null_words, text)) {
    return json::Cell();
  }
  if (is_among(true_words, text)) {
    return true;
  }
  return is_among(false_words, text) ? std::optional<json::Cell>(false) : std::nullopt;
}

bool is_non_finite(std::string_view text) {
  return is_among(infinity_words, without_sign(text)) || is_among(nan_words, text);
}

json::Cell number_value(double number) {
  const bool whole = std::trunc(number) == number && std::abs(number) < 9e18;
  return whole ? json::Cell(static_cast<std::int64_t>(number)) : json::Cell(number);
}

}  // namespace queuegate
