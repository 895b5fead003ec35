#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace queuegate {

inline constexpr char32_t replacement_character = 0xFFFD;

// From UTF-16 with its byte order mark. Half a character becomes U+FFFD, as in kubectl.
std::string utf16_to_utf8(std::string_view bytes);

struct Character {
  char32_t code = 0;
  std::size_t length = 0;
};

// Nothing if the text does not start with well-formed UTF-8.
std::optional<Character> first_character(std::string_view text);

// Each byte that is not part of a character is replaced by the given character, or else read as Latin-1.
std::string mend_utf8(std::string_view text, std::optional<char32_t> replacement);

// Whether YAML lets the character be written unescaped.
bool is_yaml_printable(char32_t code);

}  // namespace queuegate
