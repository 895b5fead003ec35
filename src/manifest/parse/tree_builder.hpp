#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "parse/parsers.hpp"

namespace queuegate {

struct Mark {
  int line = 0;
  int column = 0;
};

class SyntaxError : public std::runtime_error {
 public:
  SyntaxError(Mark mark, const std::string& message, const std::string& fix = {})
      : std::runtime_error(message), mark_(mark), fix_(fix) {}

  [[nodiscard]] Parsed in_file(const std::string& file) const {
    return {.error = Problem{{file, mark_.line, mark_.column}, what(), fix_.what()}};
  }

 private:
  Mark mark_;
  // An exception must be copied without throwing, which runtime_error allows and std::string does not.
  std::runtime_error fix_;
};

// Builds a tree and its positions from a parser's events, within the limits on nesting, aliases and values.
// Every method may throw SyntaxError.
class TreeBuilder {
 public:
  using Anchor = std::size_t;
  static constexpr Anchor no_anchor = 0;

  enum class Container : std::uint8_t { map, list };

  TreeBuilder(std::string file, std::size_t text_size, ValueCount& count);

  [[nodiscard]] bool expects_key() const;
  // A string is copied.
  void scalar(json::Cell value, Mark mark, Anchor anchor = no_anchor);
  void merge_key(Mark mark);
  void alias(Anchor anchor, Mark mark);
  void open(Container container, Mark mark, Anchor anchor = no_anchor);
  void close();
  Parsed finish();

 private:
  struct Subtree {
    // The value's strings and elements are in `arena_`.
    json::Cell value;
    SourceMap source_map;
    // Roughly the bytes that the subtree takes in memory.
    std::size_t weight = 0;
    std::size_t height = 0;
    std::size_t values = 1;
  };
  enum class Next : std::uint8_t { item, key, value, merged };
  // A member of a map, or an item of a list with an empty key.
  struct Element {
    Member member;
    // nullopt: the element is an item, or came from a merge.
    std::optional<Mark> key_mark;
  };
  // A map or a list that is still open.
  struct Frame {
    Subtree tree;
    Anchor anchor = no_anchor;
    Next next = Next::item;
    // The key whose value comes next.
    SourceMap key;
    std::string_view key_text;
    // The elements are in the order of the text, and keys may repeat.
    std::vector<Element> elements;
  };

  void add(Subtree tree, Anchor anchor);
  void add_member(Frame& frame, Subtree tree);
  static void merge(Frame& frame, JsonView map, SourceMap& source_map);
  json::List list_of(const Frame& frame);
  json::Map map_of(const Frame& frame);
  void note_duplicates(const Frame& frame);
  void charge_copy(const Subtree& tree, Mark mark);
  void count_values(std::size_t values, Mark mark);
  void check_depth(std::size_t height, Mark mark) const;

  std::string file_;
  std::size_t copy_allowance_;
  ValueCount& count_;
  Arena arena_;
  std::vector<Frame> frames_;
  std::map<Anchor, Subtree> anchors_;
  Parsed parsed_;
};

}  // namespace queuegate
