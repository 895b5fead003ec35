#include "queuegate/manifest/yaml_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "parse/scalars.hpp"
#include "queuegate/base/text/unicode.hpp"

namespace queuegate {
namespace {

// Parsers look no further than 1024 characters for the colon of a key.
constexpr std::size_t max_simple_key = 1000;

bool is_alphanumeric(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }

bool can_be_plain(std::string_view text) {
  if (text.empty() || text.ends_with(' ') || text.ends_with(':') ||
      text.find(": ") != std::string_view::npos) {
    return false;
  }
  const bool safe_letters = std::ranges::all_of(text, [](char letter) {
    return is_alphanumeric(letter) || std::string_view("-_./:=+@() ").find(letter) != std::string_view::npos;
  });
  const bool safe_start = is_alphanumeric(text.front()) || text.front() == '/';
  // Other readers take 1:30 for a number and 2027-01-31 for a date.
  const bool looks_numeric = text.find_first_not_of("0123456789-+:._eETZ ") == std::string_view::npos;
  return safe_letters && safe_start && !looks_numeric && !resolve_plain(text);
}

std::string double_quoted(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const auto character = first_character(text);
    const auto [code, length] = character.value_or(Character{replacement_character, 1});
    if (code == '\n' || code == '\t') {
      quoted += code == '\n' ? "\\n" : "\\t";
    } else if (!character || needs_escape(code)) {
      quoted += fmt::format("\\u{:04X}", static_cast<unsigned>(code));
    } else {
      quoted.append(code == '"' || code == '\\' ? "\\" : "").append(text.substr(0, length));
    }
    text.remove_prefix(length);
  }
  return quoted + '"';
}

// A literal block keeps a script readable. A text can be a literal block only if no white space would be
// lost.
bool can_be_literal(std::string_view text) {
  return text.find('\n') != std::string_view::npos && text.front() > ' ' && !text.ends_with("\n\n") &&
         !text.ends_with(' ') && text.find(" \n") == std::string_view::npos &&
         std::ranges::all_of(text,
                             [](char letter) { return letter == '\n' || (letter >= ' ' && letter <= '~'); });
}

void write_literal(std::string_view text, std::size_t indent, std::string& out) {
  out += text.ends_with('\n') ? "|\n" : "|-\n";
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    out.append(line.empty() ? 0 : indent, ' ').append(line).push_back('\n');
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

void write_node(JsonView node, std::size_t indent, std::string& out);

void write_member(std::string_view key, JsonView value, std::size_t indent, std::string& out) {
  const std::string name = yaml_string(key);
  out += name.size() > max_simple_key ? fmt::format("? {}\n{:{}}:", name, "", indent) : name + ":";
  const std::size_t inner = value.is_array() ? indent : indent + 2;
  out += value.size() == 0 ? " " : "\n" + std::string(inner, ' ');
  write_node(value, inner, out);
}

// The first line is already indented.
void write_node(JsonView node, std::size_t indent, std::string& out) {
  if (node.size() == 0) {
    if (indent > 0 && can_be_literal(node.text())) {
      write_literal(node.text(), indent, out);
    } else {
      out.append(node.is_string() ? yaml_string(node.text()) : node.dump()).push_back('\n');
    }
    return;
  }
  std::size_t margin = 0;
  for (const auto& [key, value] : node.members()) {
    out.append(std::exchange(margin, indent), ' ');
    write_member(key, value, indent, out);
  }
  for (const JsonView item : node.items()) {
    out.append(std::exchange(margin, indent), ' ').append("- ");
    write_node(item, indent + 2, out);
  }
}

}  // namespace

std::string yaml_string(std::string_view text) {
  return can_be_plain(text) ? std::string(text) : double_quoted(text);
}

std::string to_yaml(JsonView node) {
  std::string out;
  write_node(node, 0, out);
  return out;
}

}  // namespace queuegate
