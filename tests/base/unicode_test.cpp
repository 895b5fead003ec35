#include "queuegate/base/text/unicode.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "queuegate/base/text/text.hpp"

using namespace queuegate;

TEST_CASE("printable escapes controls, separators and bad UTF-8, and a second call changes nothing") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"caf\u00e9 \u00a0\U0001F600", "caf\u00e9 \u00a0\U0001F600"},
      {"\t\r\x7f", R"(\x09\x0d\x7f)"},
      {"\u0080\u0085\u009f", R"(\u0080\u0085\u009f)"},
      {"a\u2028z\u2029", R"(a\u2028z\u2029)"},
      {"\ufeff\ufffe\uffff", R"(\ufeff\ufffe\uffff)"},
      {"\x9b\xff", R"(\x9b\xff)"},
      {"cut \xe2\x80", R"(cut \xe2\x80)"},
      {"overlong \xc0\x8a", R"(overlong \xc0\x8a)"},
      {"surrogate \xed\xa0\x80", R"(surrogate \xed\xa0\x80)"},
      {"too large \xf4\x90\x80\x80", R"(too large \xf4\x90\x80\x80)"},
  }));
  CHECK(printable(text) == expected);
  CHECK(printable(expected) == expected);
}

TEST_CASE("UTF-16 is read in both byte orders, and an incomplete character is replaced") {
  using namespace std::string_literals;
  CHECK(utf16_to_utf8("\xff\xfez\0\x3d\xd8\x00\xde"s) == "z\U0001F600");
  CHECK(utf16_to_utf8("\xfe\xff\0z\xd8\x3d\xde\x00"s) == "z\U0001F600");
  CHECK(utf16_to_utf8("\xff\xfe\x3d\xd8z\0\x00\xdez\0\x3d\xd8"s) == "\uFFFDz\uFFFDz\uFFFD");
  CHECK(utf16_to_utf8("\xff\xfez\0y"s) == "z\uFFFD");
}

TEST_CASE("a long UTF-16 text is converted whole") {
  using namespace std::string_literals;
  std::string bytes = "\xff\xfe";
  std::string expected;
  for (int count = 0; count < 5000; ++count) {
    bytes += "z\0\x3d\xd8\x00\xde"s;
    expected += "z\U0001F600";
  }
  CHECK(utf16_to_utf8(bytes) == expected);
}

TEST_CASE("stray bytes are replaced, or read as Latin-1") {
  CHECK(mend_utf8("\u00e9\xa0", replacement_character) == "\u00e9\uFFFD");
  CHECK(mend_utf8("\u00e9\xa0", std::nullopt) == "\u00e9\u00a0");
}
