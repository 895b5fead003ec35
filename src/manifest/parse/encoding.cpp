#include "parse/encoding.hpp"

#include <array>

namespace queuegate {
namespace {

bool is_surrogate(char32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> lead_marks = {0, 0xC0, 0xE0, 0xF0};
  const unsigned followers = static_cast<unsigned>(code >= 0x80) + static_cast<unsigned>(code >= 0x800) +
                             static_cast<unsigned>(code >= 0x10000);
  text += static_cast<char>(lead_marks.at(followers) | (code >> (6 * followers)));
  for (unsigned left = followers; left > 0; --left) {
    text += static_cast<char>(0x80U | ((code >> (6 * (left - 1))) & 0x3FU));
  }
}

}  // namespace

std::string utf16_to_utf8(std::string_view bytes) {
  const std::size_t high = bytes.starts_with("\xFE\xFF") ? 0 : 1;
  const auto unit = [&](std::size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) {
      return replacement_character;
    }
    return (static_cast<unsigned char>(bytes[at + high]) * 256U) +
           static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 2; at < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (is_surrogate(code) && code < 0xDC00 && is_surrogate(unit(at + 2)) && unit(at + 2) >= 0xDC00) {
      at += 2;
      code = 0x10000 + ((code - 0xD800) << 10U) + (unit(at) - 0xDC00);
    }
    append_utf8(text, is_surrogate(code) ? replacement_character : code);
  }
  return text;
}

std::optional<Character> first_character(std::string_view text) {
  const unsigned lead = text.empty() ? 0xFFU : static_cast<unsigned char>(text.front());
  if (lead < 0x80) {
    return Character{lead, 1};
  }
  const std::size_t length = 2U + static_cast<unsigned>(lead >= 0xE0) + static_cast<unsigned>(lead >= 0xF0);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) {
    return std::nullopt;
  }
  char32_t code = lead & (0x7FU >> length);
  for (const char follower : text.substr(1, length - 1)) {
    const unsigned byte = static_cast<unsigned char>(follower);
    if ((byte & 0xC0U) != 0x80) {
      return std::nullopt;
    }
    code = (code << 6U) | (byte & 0x3FU);
  }
  constexpr std::array<char32_t, 5> smallest = {0, 0, 0x80, 0x800, 0x10000};
  if (code < smallest.at(length) || code > 0x10FFFF || is_surrogate(code)) {
    return std::nullopt;
  }
  return Character{code, length};
}

std::string mend_utf8(std::string_view text, std::optional<char32_t> replacement) {
  std::string mended;
  while (!text.empty()) {
    const Character stray{replacement.value_or(static_cast<unsigned char>(text.front())), 1};
    const Character character = first_character(text).value_or(stray);
    append_utf8(mended, character.code);
    text.remove_prefix(character.length);
  }
  return mended;
}

bool is_yaml_printable(char32_t code) {
  if (code < 0xA0) {
    return (code >= ' ' && code <= '~') || code == '\t' || code == '\n' || code == '\r' || code == 0x85;
  }
  return code != 0xFFFE && code != 0xFFFF;
}

}  // namespace queuegate
