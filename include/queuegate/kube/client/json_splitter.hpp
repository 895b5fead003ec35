#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace queuegate::kube {

// Cuts JSON that arrives in pieces into its maps of one depth, so that only one of them is ever in memory.
// It counts brackets and leaves the grammar to a parser.
class JsonSplitter {
 public:
  static constexpr std::size_t largest_piece = std::size_t{16} << 20U;

  // 0 gives the events of a watch, 2 the items of a list.
  explicit JsonSplitter(std::size_t depth) : piece_depth_(depth) {}

  // False, for good, if `each` says so, brackets do not pair up or a piece is too large.
  bool feed(std::string_view bytes, const std::function<bool(std::string_view piece)>& each);
  // What stood around the pieces, with a 0 in place of each. Empty at depth 0.
  [[nodiscard]] const std::string& envelope() const { return envelope_; }

 private:
  // Gives the index of the next bracket outside strings, or the size.
  std::size_t next_bracket(std::string_view bytes, std::size_t from);
  void keep(std::string_view bytes);

  std::size_t piece_depth_;
  std::size_t depth_ = 0;
  bool in_string_ = false;
  bool escaped_ = false;
  bool in_piece_ = false;
  // Inside a list, where the pieces of a depth above 0 must stand.
  bool in_list_ = false;
  bool failed_ = false;
  std::string piece_;
  std::string envelope_;
};

}  // namespace queuegate::kube
