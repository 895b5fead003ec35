#include "queuegate/base/pointer.hpp"

#include "queuegate/base/text.hpp"

namespace queuegate {

std::string child_pointer(std::string_view parent, std::string_view key) {
  std::string pointer;
  pointer.reserve(parent.size() + key.size() + 3);
  pointer.append(parent).push_back('/');
  for (const char letter : key) {
    if (letter == '~' || letter == '/') {
      pointer += letter == '~' ? "~0" : "~1";
    } else {
      pointer += letter;
    }
  }
  return pointer;
}

std::string_view parent_pointer(std::string_view pointer) {
  const std::size_t slash = pointer.rfind('/');
  return pointer.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::vector<std::string> pointer_tokens(std::string_view pointer) {
  std::vector<std::string> tokens;

  for (std::size_t at = 0; at < pointer.size(); ++at) {
    if (at == 0 || pointer[at] == '/') {
      tokens.emplace_back();
    } else if (pointer[at] == '~' && at + 1 < pointer.size() && pointer[at + 1] != '/') {
      tokens.back() += pointer[++at] == '1' ? '/' : '~';
    } else {
      tokens.back() += pointer[at];
    }
  }
  return tokens;
}

bool is_pointer(std::string_view text) {
  for (std::size_t at = text.find('~'); at != std::string_view::npos; at = text.find('~', at + 1)) {
    if (at + 1 == text.size() || (text[at + 1] != '0' && text[at + 1] != '1')) {
      return false;
    }
  }
  return text.starts_with('/');
}

std::string dotted(std::string_view pointer) {
  std::string path;
  for (const std::string& token : pointer_tokens(pointer)) {
    if (parse_integer(token) || token.find_first_of("./*") != std::string::npos) {
      path.append("[").append(token).append("]");
    } else {
      path.append(path.empty() ? "" : ".").append(token);
    }
  }
  return path;
}

std::vector<std::string> expand_pointer(Node root, std::string_view pattern) {
  std::size_t star = pattern.find("/*/");
  if (star == std::string_view::npos && pattern.ends_with("/*")) {
    star = pattern.size() - 2;
  }
  if (star == std::string_view::npos) {
    return {std::string(pattern)};
  }
  const std::string_view head = pattern.substr(0, star);
  std::vector<std::string> pointers;
  const auto descend = [&](std::string_view key, Node child) {
    for (const std::string& tail : expand_pointer(child, pattern.substr(star + 2))) {
      pointers.push_back(child_pointer(head, key) + tail);
    }
  };
  const Node parent = root.at(head);
  for (std::size_t index = 0; parent.is_array() && index < parent.size(); ++index) {
    descend(std::to_string(index), parent.item(index));
  }
  for (const auto& [key, child] : parent.members()) {
    descend(key, child);
  }
  return pointers;
}

}  // namespace queuegate
