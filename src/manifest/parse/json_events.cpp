#include <algorithm>
#include <istream>
#include <limits>
#include <nlohmann/json.hpp>
#include <streambuf>

#include "parse/parsers.hpp"
#include "parse/scalars.hpp"
#include "parse/tree_builder.hpp"

// Manifests in JSON are read with nlohmann's event parser, because simdjson reports neither the position of a
// value nor the place of a syntax error.
namespace queuegate {
namespace {

// nlohmann's events carry no positions, so a position is worked out from the number of bytes read so far.
class CountingBuffer : public std::streambuf {
 public:
  explicit CountingBuffer(std::string_view text) {
    char* first = const_cast<char*>(text.data());
    setg(first, first, first + text.size());
  }
  [[nodiscard]] std::size_t consumed() const { return static_cast<std::size_t>(gptr() - eback()); }
};

class JsonEvents : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonEvents(std::string_view text, const Position& start, ValueCount& count)
      : text_(text),
        buffer_(text),
        mark_{start.line, std::max(start.column, 1)},
        builder_(start.file, 0, count) {}

  Parsed parse() {
    std::istream stream(&buffer_);
    nlohmann::json::sax_parse(stream, this, nlohmann::json::input_format_t::json, /*strict=*/false);
    return builder_.finish();
  }
  [[nodiscard]] std::size_t consumed() const { return buffer_.consumed(); }
  Mark advance_to(std::size_t offset) {
    for (; marked_ < std::min(offset, text_.size()); ++marked_) {
      mark_ = text_[marked_] == '\n' ? Mark{mark_.line + 1, 1} : Mark{mark_.line, mark_.column + 1};
    }
    return mark_;
  }

  bool null() override { return scalar({}); }
  bool boolean(bool value) override { return scalar(value); }
  bool number_integer(number_integer_t value) override { return scalar(value); }
  bool number_unsigned(number_unsigned_t value) override {
    const bool is_large = value > std::numeric_limits<std::int64_t>::max();
    return scalar(is_large ? json::Cell(value) : json::Cell(static_cast<std::int64_t>(value)));
  }
  bool number_float(number_float_t value, const string_t& /*text*/) override {
    return scalar(number_value(value));
  }
  bool string(string_t& value) override { return scalar(std::string_view(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool key(string_t& value) override { return scalar(std::string_view(value)); }
  bool start_object(std::size_t /*size*/) override { return open(TreeBuilder::Container::map); }
  bool start_array(std::size_t /*size*/) override { return open(TreeBuilder::Container::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // "[json.exception...] parse error at ...: syntax error while parsing value - CAUSE; last read: ..."
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash == std::string_view::npos ? cause.find(' ') + 1 : dash + 3);
    throw SyntaxError(advance_to(consumed() - 1),
                      "not valid JSON: " + std::string(cause.substr(0, cause.find("; last read"))));
  }

 private:
  Mark token_start() {
    const Mark mark = advance_to(text_.find_first_not_of(" \t\r\n,:]}", token_end_));
    token_end_ = consumed();
    return mark;
  }
  bool scalar(const json::Cell& value) {
    builder_.scalar(value, token_start());
    return true;
  }
  bool open(TreeBuilder::Container container) {
    builder_.open(container, token_start());
    return true;
  }
  bool close() {
    builder_.close();
    return true;
  }

  std::string_view text_;
  CountingBuffer buffer_;
  std::size_t token_end_ = 0;
  std::size_t marked_ = 0;
  Mark mark_;
  TreeBuilder builder_;
};

}  // namespace

Parsed parse_json_value(std::string_view& text, Position& start, ValueCount& count) {
  JsonEvents events(text, start, count);
  try {
    Parsed parsed = events.parse();
    const Mark end = events.advance_to(events.consumed());
    text.remove_prefix(events.consumed());
    start.line = end.line;
    start.column = end.column;
    return parsed;
  } catch (const SyntaxError& error) {
    return error.in_file(start.file);
  }
}

}  // namespace queuegate
