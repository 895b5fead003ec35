#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/text/unicode.hpp"

namespace queuegate {
namespace {

bool is_plain(char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; }

// The number of letters at the start that need no escape. Whole blocks are tested first, since the compiler
// vectorises a loop of a fixed length.
std::size_t plain_length(std::string_view string) {
  constexpr std::size_t block = 16;
  std::size_t length = 0;
  for (; length + block <= string.size(); length += block) {
    std::uint8_t special = 0;
    for (const char letter : std::span(string).subspan(length).first<block>()) {
      special |= static_cast<int>(letter < ' ') | static_cast<int>(letter > '~') |
                 static_cast<int>(letter == '"') | static_cast<int>(letter == '\\');
    }
    if (special != 0) {
      break;
    }
  }
  while (length < string.size() && is_plain(string[length])) {
    ++length;
  }
  return length;
}

// Writes the first character of `string`, and returns the number of bytes read.
std::size_t write_special(std::string_view string, std::string& text) {
  constexpr std::string_view with_short_escape = "\"\\\b\f\n\r\t";
  constexpr std::string_view short_escapes = "\"\\bfnrt";
  if (string.front() == '"') {
    (text += '\\') += '"';
    return 1;
  }
  if (const std::size_t index = with_short_escape.find(string.front()); index != std::string_view::npos) {
    text.append(1, '\\') += short_escapes[index];
    return 1;
  }
  const auto character = first_character(string);
  if (!character) {
    text += "\uFFFD";
    return 1;
  }
  if (needs_escape(character->code)) {
    text += fmt::format("\\u{:04x}", static_cast<unsigned>(character->code));
  } else {
    text += string.substr(0, character->length);
  }
  return character->length;
}

class JsonWriter {
 public:
  JsonWriter(int indent, std::string& text) : indent_(indent), text_(text) {}

  void write(JsonView node, int depth) {
    if (node.is_string()) {
      append_json_string(node.text(), text_);
    } else if (node.is_object() || node.is_array()) {
      write_container(node, depth);
    } else if (const auto* whole = node.as<std::int64_t>()) {
      text_ += std::to_string(*whole);
    } else if (const auto* large = node.as<std::uint64_t>()) {
      text_ += std::to_string(*large);
    } else if (const auto* real = node.as<double>()) {
      // nlohmann writes the shortest digits that read back as the same number, and keeps the ".0" of 2.0.
      text_ += nlohmann::json(*real).dump();
    } else if (node.is_bool()) {
      text_ += node.is_true() ? "true" : "false";
    } else {
      text_ += "null";
    }
  }

 private:
  void write_container(JsonView node, int depth) {
    text_ += node.is_object() ? '{' : '[';
    for (const auto& [key, value] : node.members()) {
      start_line(depth + 1);
      append_json_string(key, text_);
      text_ += ':';
      if (indent_ >= 0) {
        text_ += ' ';
      }
      write(value, depth + 1);
      text_ += ',';
    }
    for (const JsonView item : node.items()) {
      start_line(depth + 1);
      write(item, depth + 1);
      text_ += ',';
    }
    if (node.size() > 0) {
      text_.pop_back();
      start_line(depth);
    }
    text_ += node.is_object() ? '}' : ']';
  }

  void start_line(int depth) {
    if (indent_ >= 0) {
      text_.append(1, '\n').append(static_cast<std::size_t>(depth) * static_cast<std::size_t>(indent_), ' ');
    }
  }

  int indent_;
  std::string& text_;
};

}  // namespace

// JSON libraries leave DEL and the C1 controls unescaped, and the API server refuses an apply patch that has
// such a character.
void append_json_string(std::string_view string, std::string& text) {
  text += '"';
  while (!string.empty()) {
    const std::size_t plain = plain_length(string);
    text += string.substr(0, plain);
    string.remove_prefix(plain);
    if (!string.empty()) {
      string.remove_prefix(write_special(string, text));
    }
  }
  text += '"';
}

void append_json(JsonView value, std::string& text) { JsonWriter(-1, text).write(value, 0); }

std::string JsonView::dump(int indent) const {
  std::string text;
  JsonWriter(indent, text).write(*this, 0);
  return text;
}

}  // namespace queuegate
