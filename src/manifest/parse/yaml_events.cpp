#include <yaml-cpp/binary.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "parse/parsers.hpp"
#include "parse/scalars.hpp"
#include "parse/tree_builder.hpp"
#include "queuegate/base/text/unicode.hpp"

namespace queuegate {
namespace {

// yaml-cpp gives one of the first two tags to a scalar that was written without a tag.
constexpr std::string_view plain_tag = "?";
constexpr std::string_view quoted_tag = "!";
constexpr std::string_view binary_tag = "tag:yaml.org,2002:binary";

enum class Style : std::uint8_t { block_map, flow_list, other };

bool is_typed_tag(std::string_view tag) {
  constexpr std::string_view prefix = "tag:yaml.org,2002:";
  constexpr auto types = std::to_array<std::string_view>({"int", "float", "bool", "null"});
  return tag.starts_with(prefix) && std::ranges::find(types, tag.substr(prefix.size())) != types.end();
}

class YamlEvents : public YAML::EventHandler {
 public:
  YamlEvents(std::string_view text, const Position& start, ValueCount& count)
      : text_(text), first_line_(start.line), builder_(start.file, text.size(), count) {}

  [[nodiscard]] Mark convert(const YAML::Mark& mark) const {
    return {first_line_ + std::max(mark.line, 0), std::max(mark.column, 0) + 1};
  }
  Parsed finish() { return builder_.finish(); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // yaml-cpp would read a leading comma as an empty document.
    if (from(mark).starts_with(',')) {
      throw SyntaxError(convert(mark), "not valid YAML: a document cannot start with a comma");
    }
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    // yaml-cpp makes up a null for each of these two mistakes.
    if (is_inside(Style::block_map) && !builder_.expects_key() && mark.pos == last_scalar_) {
      throw SyntaxError(convert(mark), "not valid YAML: this key has no colon",
                        "write key: value, with a space after the colon");
    }
    if (is_inside(Style::flow_list) && from(mark).starts_with(',')) {
      throw SyntaxError(convert(mark), "not valid YAML: there is nothing before this comma");
    }
    builder_.scalar({}, convert(mark), anchor);
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    builder_.alias(anchor, convert(mark));
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    last_scalar_ = mark.pos;
    if (tag == plain_tag && value == "<<" && builder_.expects_key()) {
      builder_.merge_key(convert(mark));
    } else if (tag == plain_tag || is_typed_tag(tag)) {
      builder_.scalar(resolve(value, tag, mark), convert(mark), anchor);
    } else if (tag == binary_tag) {
      const std::vector<unsigned char> bytes = YAML::DecodeBase64(value);
      builder_.scalar(
          std::string_view(mend_utf8(std::string(bytes.begin(), bytes.end()), replacement_character)),
          convert(mark), anchor);
    } else if (tag == quoted_tag && check_quotes(mark)) {
      // yaml-cpp writes the escapes \_ and \N as single bytes, which are not UTF-8.
      builder_.scalar(std::string_view(mend_utf8(value, std::nullopt)), convert(mark), anchor);
    } else {
      builder_.scalar(std::string_view(value), convert(mark), anchor);
    }
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open_.push_back(style == YAML::EmitterStyle::Flow ? Style::flow_list : Style::other);
    builder_.open(TreeBuilder::Container::list, convert(mark), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open_.push_back(style == YAML::EmitterStyle::Block ? Style::block_map : Style::other);
    builder_.open(TreeBuilder::Container::map, convert(mark), anchor);
  }
  void OnMapEnd() override { close(); }

 private:
  void close() {
    open_.pop_back();
    builder_.close();
  }

  [[nodiscard]] bool is_inside(Style style) const { return !open_.empty() && open_.back() == style; }

  [[nodiscard]] std::string_view from(const YAML::Mark& mark) const {
    return text_.substr(std::min(static_cast<std::size_t>(mark.pos), text_.size()));
  }

  [[nodiscard]] json::Cell resolve(const std::string& text, std::string_view tag,
                                   const YAML::Mark& mark) const {
    if (is_non_finite(text) && !builder_.expects_key()) {
      throw SyntaxError(convert(mark), text + " cannot be sent as JSON", "put it in quotes");
    }
    const auto typed = resolve_plain(text);
    if (!typed && tag != plain_tag) {
      throw SyntaxError(convert(mark), "not valid YAML: the value does not fit its tag");
    }
    return typed.value_or(std::string_view(text));
  }

  // Throws for the quoted scalars that kubectl refuses and yaml-cpp accepts. Returns true if the scalar has
  // escapes.
  [[nodiscard]] bool check_quotes(const YAML::Mark& mark) const {
    std::string_view text = from(mark);
    if (text.starts_with('&')) {
      text.remove_prefix(std::min(text.find_first_not_of(" \t\n", text.find_first_of(" \t\n")), text.size()));
    }
    if (!text.starts_with('"') && !text.starts_with('\'')) {
      return false;
    }
    const char quote = text.front();
    bool escaped = false;
    for (std::size_t at = 1; at < text.size(); ++at) {
      const std::string_view pair = text.substr(at, 2);
      if (quote == '"' && pair == "\\/") {
        throw SyntaxError(convert(mark), "not valid YAML: kubectl does not know the escape \\/",
                          "write / alone");
      }
      if (quote == '"' ? pair.front() == '\\' : pair == "''") {
        escaped = true;
        ++at;
      } else if (pair.front() == quote) {
        return escaped;
      }
    }
    throw SyntaxError(convert(mark), "not valid YAML: this quote is never closed");
  }

  std::string_view text_;
  int first_line_;
  TreeBuilder builder_;
  std::vector<Style> open_;
  int last_scalar_ = -1;
};

// Whether YAML lets the character be written unescaped.
bool is_yaml_printable(char32_t code) {
  if (code < 0xA0) {
    return (code >= ' ' && code <= '~') || code == '\t' || code == '\n' || code == '\r' || code == 0x85;
  }
  return code != 0xFFFE && code != 0xFFFF;
}

void check_characters(std::string_view text, int line) {
  std::size_t line_start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\n') {
      ++line;
      line_start = at + 1;
    } else if (text[at] < ' ' || text[at] > '~') {
      const Mark mark{line, static_cast<int>(at - line_start) + 1};
      const auto character = first_character(text.substr(at));
      if (!character || character->code == 0) {
        throw SyntaxError(mark, "this is not UTF-8 text", "save the file as UTF-8");
      }
      if (!is_yaml_printable(character->code)) {
        throw SyntaxError(mark, "not valid YAML: control characters are not allowed");
      }
      at += character->length - 1;
    }
  }
}

// yaml-cpp's messages describe the parser's state, so the fix names the usual cause of each error.
std::string likely_fix(std::string_view text, const YAML::Exception& error) {
  const std::size_t at = std::min(static_cast<std::size_t>(error.mark.pos), text.size());
  const std::size_t line_start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
  const std::string_view line = text.substr(line_start, text.find('\n', line_start) - line_start);
  if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
    return "indent with spaces, not tabs";
  }
  if (text.substr(0, at + line.size()).find(":\u00A0") != std::string_view::npos) {
    return "a colon here or above is followed by a no-break space; type an ordinary one";
  }
  if (line.starts_with("```")) {
    return "remove the Markdown fence";
  }
  if (line.find("{{") != std::string_view::npos) {
    return "if this is a template, render it first";
  }
  if (error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW || error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW) {
    return "look for a missing comma or closing bracket, here or above";
  }
  if (error.msg == YAML::ErrorMsg::MAP_VALUE) {
    return "check the indentation, and put a value that contains \": \" in quotes";
  }
  const bool block = error.msg == YAML::ErrorMsg::END_OF_MAP || error.msg == YAML::ErrorMsg::END_OF_SEQ;
  return block ? "check the indentation of this line" : "";
}

}  // namespace

Parsed parse_yaml_document(std::string_view text, const Position& start, ValueCount& count) {
  YamlEvents events(text, start, count);
  try {
    check_characters(text, start.line);
    if (text.starts_with('%')) {
      throw SyntaxError({start.line, 1}, "kubectl does not read YAML directives", "remove this line");
    }
    std::istringstream stream{std::string(text)};
    // kubectl too ignores whatever follows the end of the first document.
    YAML::Parser(stream).HandleNextDocument(events);
    return events.finish();
  } catch (const SyntaxError& error) {
    return error.in_file(start.file);
  } catch (const YAML::Exception& error) {
    return SyntaxError(events.convert(error.mark), "not valid YAML: " + error.msg, likely_fix(text, error))
        .in_file(start.file);
  }
}

}  // namespace queuegate
