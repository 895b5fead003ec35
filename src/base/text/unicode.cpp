#include "queuegate/base/text/unicode.hpp"

#include <array>
#include <locale>

// The conversions use the standard library. glibc's iconv would load its UTF-16 module from disk, and the
// container image has no such modules.
namespace queuegate {
namespace {

constexpr std::size_t longest_character = 4;

// Converts between UTF-8 and either UTF-16 or UTF-32.
template <typename Unit>
const auto& converter() {
  static const auto& facet =
      std::use_facet<std::codecvt<Unit, char8_t, std::mbstate_t>>(std::locale::classic());
  return facet;
}

// Each unit that is not part of a character becomes U+FFFD.
template <typename Unit>
std::string to_utf8(std::basic_string_view<Unit> units) {
  std::string text;
  std::array<char8_t, 4096> buffer{};
  while (!units.empty()) {
    std::mbstate_t state{};
    const Unit* read = nullptr;
    char8_t* written = nullptr;
    converter<Unit>().out(state, units.data(), units.data() + units.size(), read, buffer.data(),
                          buffer.data() + buffer.size(), written);
    text.append(buffer.data(), written);
    if (read == units.data()) {
      text += "\uFFFD";
      ++read;
    }
    units.remove_prefix(static_cast<std::size_t>(read - units.data()));
  }
  return text;
}

}  // namespace

std::optional<Character> first_character(std::string_view text) {
  const std::string_view start = text.substr(0, longest_character);
  const auto* bytes = reinterpret_cast<const char8_t*>(start.data());
  std::mbstate_t state{};
  const char8_t* read = bytes;
  char32_t code = 0;
  char32_t* written = nullptr;
  converter<char32_t>().in(state, bytes, bytes + start.size(), read, &code, &code + 1, written);
  if (read == bytes) {
    return std::nullopt;
  }
  return Character{code, static_cast<std::size_t>(read - bytes)};
}

std::string mend_utf8(std::string_view text, std::optional<char32_t> replacement) {
  std::u32string codes;
  while (!text.empty()) {
    const Character stray{replacement.value_or(static_cast<unsigned char>(text.front())), 1};
    const Character character = first_character(text).value_or(stray);
    codes += character.code;
    text.remove_prefix(character.length);
  }
  return to_utf8<char32_t>(codes);
}

std::string utf16_to_utf8(std::string_view bytes) {
  const std::size_t high = bytes.starts_with("\xFE\xFF") ? 0 : 1;
  std::u16string units;
  for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
    units += static_cast<char16_t>((static_cast<unsigned char>(bytes[at + high]) * 256U) +
                                   static_cast<unsigned char>(bytes[at + 1 - high]));
  }
  if (bytes.size() % 2 != 0) {
    units += static_cast<char16_t>(replacement_character);
  }
  return to_utf8<char16_t>(units);
}

}  // namespace queuegate
