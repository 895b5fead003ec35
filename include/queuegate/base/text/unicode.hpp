#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace queuegate {

inline constexpr char32_t replacement_character = 0xFFFD;

struct Character {
  char32_t code = 0;
  // The number of bytes in UTF-8.
  std::size_t length = 0;
};

// nullopt: the text does not start with well-formed UTF-8.
std::optional<Character> first_character(std::string_view text);

// Whether a character must be escaped in output. The set is the C0 and C1 controls, DEL, the line and
// paragraph separators, and the three characters that YAML parsers refuse: U+FEFF, U+FFFE and U+FFFF.
constexpr bool needs_escape(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0x2028 || code == 0x2029 || code == 0xFEFF ||
         code == 0xFFFE || code == 0xFFFF;
}

// Turns each byte that is not part of a character into `replacement`, or with nullopt reads it as Latin-1.
std::string mend_utf8(std::string_view text, std::optional<char32_t> replacement);

// The bytes start with a byte order mark. An incomplete character becomes U+FFFD, as in kubectl.
std::string utf16_to_utf8(std::string_view bytes);

}  // namespace queuegate
