#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/base/json/json.hpp"

// JSON Pointers (RFC 6901), kept as plain strings.
namespace queuegate {

// Gives a pointer's tokens one by one, unescaped.
class PointerReader {
 public:
  explicit PointerReader(std::string_view pointer) : rest_(pointer) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  // The token is valid until the next call.
  std::string_view next() {
    // Tokens are short, so one scan is quicker than a call of find() for each of the two letters.
    std::size_t end = 1;
    bool has_escape = false;
    for (; end < rest_.size() && rest_[end] != '/'; ++end) {
      has_escape |= rest_[end] == '~';
    }
    const std::string_view token(rest_.data() + 1, end - 1);
    rest_.remove_prefix(end);
    return has_escape ? unescape(token) : token;
  }

 private:
  std::string_view unescape(std::string_view token);

  std::string_view rest_;
  std::string unescaped_;
};

std::string child_pointer(std::string_view parent, std::string_view key);
std::string_view parent_pointer(std::string_view pointer);
std::vector<std::string> pointer_tokens(std::string_view pointer);
bool is_pointer(std::string_view text);

// Turns "/spec/containers/0/image" into the form that people write, "spec.containers[0].image".
std::string dotted(std::string_view pointer);

// The pointers that a pattern stands for. The token * stands for every element of a list or a map. The
// fields after the last * need not exist.
std::vector<std::string> expand_pointer(JsonView root, std::string_view pattern);

// Like expand_pointer(), but stores no pointers, for a list that may be very long. `visit` may set the value
// at the pointer that it receives.
using PointerVisitor = std::function<void(const std::string&)>;
void visit_pointers(JsonView root, std::string_view pattern, const PointerVisitor& visit);

}  // namespace queuegate
