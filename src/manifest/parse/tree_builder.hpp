#pragma once

#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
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
  // A string that can be copied without throwing.
  std::runtime_error fix_;
};

// Builds a tree and its positions from a parser's events, within the limits on nesting, aliases and values.
// Every method may throw SyntaxError.
class TreeBuilder {
 public:
  using Anchor = std::size_t;
  static constexpr Anchor no_anchor = 0;

  TreeBuilder(std::string file, std::size_t text_size, ValueCount& count);

  [[nodiscard]] bool expects_key() const;
  void scalar(nlohmann::json value, Mark mark, Anchor anchor = no_anchor);
  void merge_key(Mark mark);
  void alias(Anchor anchor, Mark mark);
  void open(nlohmann::json::value_t type, Mark mark, Anchor anchor = no_anchor);
  void close();
  Parsed finish();

 private:
  struct Subtree {
    nlohmann::json value;
    SourceMap source_map;
    // Roughly its bytes in memory.
    std::size_t weight = 0;
    std::size_t height = 0;
    std::size_t values = 1;
  };
  enum class Next : std::uint8_t { item, key, value, merged };
  struct Frame {
    Subtree tree;
    Anchor anchor = no_anchor;
    Next next = Next::item;
    SourceMap key;
    // Keys that came from a merge, and may be written again without being duplicates.
    std::set<std::string> merged;
  };

  void add(Subtree tree, Anchor anchor);
  void add_member(Frame& frame, Subtree tree);
  void note_repeat(Frame& frame);
  static void merge(Frame& frame, nlohmann::json& map, SourceMap& source_map);
  void charge_copy(const Subtree& tree, Mark mark);
  void count_values(std::size_t values, Mark mark);
  void check_depth(std::size_t height, Mark mark) const;

  std::string file_;
  std::size_t copy_allowance_;
  ValueCount& count_;
  std::vector<Frame> frames_;
  std::map<Anchor, Subtree> anchors_;
  Parsed parsed_;
};

}  // namespace queuegate
