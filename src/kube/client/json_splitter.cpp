#include "queuegate/kube/client/json_splitter.hpp"

namespace queuegate::kube {

std::size_t JsonSplitter::next_bracket(std::string_view bytes, std::size_t from) {
  for (std::size_t index = from; index < bytes.size(); ++index) {
    const char letter = bytes[index];
    if (escaped_) {
      escaped_ = false;
    } else if (letter == '"') {
      in_string_ = !in_string_;
    } else if (in_string_) {
      escaped_ = letter == '\\';
    } else if (letter == '{' || letter == '}' || letter == '[' || letter == ']') {
      return index;
    }
  }
  return bytes.size();
}

void JsonSplitter::keep(std::string_view bytes) {
  if (in_piece_) {
    piece_ += bytes;
  } else if (piece_depth_ > 0) {
    envelope_ += bytes;
  }
  failed_ = failed_ || piece_.size() > largest_piece || envelope_.size() > largest_piece;
}

bool JsonSplitter::feed(std::string_view bytes, const std::function<bool(std::string_view piece)>& each) {
  std::size_t kept = 0;
  for (auto index = next_bracket(bytes, 0); index < bytes.size() && !failed_;
       index = next_bracket(bytes, index + 1)) {
    const char bracket = bytes[index];
    if (bracket == '{' && depth_ == piece_depth_ && (in_list_ || depth_ == 0)) {
      keep(bytes.substr(kept, index - kept));
      keep("0");
      kept = index;
      in_piece_ = true;
    }
    if (bracket == '{' || bracket == '[') {
      in_list_ = ++depth_ == piece_depth_ ? bracket == '[' : in_list_;
    } else if (depth_ == 0) {
      failed_ = true;
    } else if (--depth_ == piece_depth_ && in_piece_) {
      keep(bytes.substr(kept, index + 1 - kept));
      kept = index + 1;
      failed_ = failed_ || !each(piece_);
      piece_.clear();
      in_piece_ = false;
    }
  }
  if (!failed_) {
    keep(bytes.substr(kept));
  }
  return !failed_;
}

}  // namespace queuegate::kube
