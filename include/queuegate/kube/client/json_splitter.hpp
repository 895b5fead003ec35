#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace queuegate::kube {

// Cuts a stream of JSON into pieces, which are the maps at a given depth, so that only one piece is in memory
// at a time. The splitter only counts brackets, and leaves the grammar to a parser.
class JsonSplitter {
 public:
  static constexpr std::size_t largest_piece = std::size_t{16} << 20U;

  // Depth 0 gives the events of a watch, and depth 2 the items of a list.
  explicit JsonSplitter(std::size_t depth) : piece_depth_(depth) {}

  // Returns false if `each` returns false, brackets do not pair up or a piece is too large. Every later call
  // then returns false too.
  bool feed(std::string_view bytes, const std::function<bool(std::string_view piece)>& each);
  // The text around the pieces, with a 0 in place of each piece. At depth 0 the envelope is empty.
  [[nodiscard]] const std::string& envelope() const { return envelope_; }

 private:
  // Gives the index of the next bracket outside strings, or bytes.size() if there is no such bracket.
  std::size_t next_bracket(std::string_view bytes, std::size_t from);
  void keep(std::string_view bytes);

  std::size_t piece_depth_;
  std::size_t depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
  bool in_piece_ = false;
  // Above depth 0, a map is a piece only if the map is inside a list.
  bool in_list_ = false;
  bool failed_ = false;
  std::string piece_;
  std::string envelope_;
};

}  // namespace queuegate::kube
