#include "queuegate/base/json/pointer.hpp"

#include "queuegate/base/text/text.hpp"

namespace queuegate {
namespace {

// `pointer` leads from the root to `node`, and `pattern` continues from `node`.
void visit_below(std::string pointer, JsonView node, std::string_view pattern, const PointerVisitor& visit) {
  std::size_t star = pattern.find("/*/");
  if (star == std::string_view::npos && pattern.ends_with("/*")) {
    star = pattern.size() - 2;
  }
  const std::string_view head = pattern.substr(0, star);
  pointer += head;
  if (star == std::string_view::npos) {
    visit(pointer);
    return;
  }
  const JsonView parent = node.at(head);
  const std::string_view tail = pattern.substr(star + 2);
  for (std::size_t index = 0; index < parent.items().size(); ++index) {
    visit_below(child_pointer(pointer, std::to_string(index)), parent.item(index), tail, visit);
  }
  for (const auto& [key, child] : parent.members()) {
    visit_below(child_pointer(pointer, key), child, tail, visit);
  }
}

}  // namespace

std::string_view PointerReader::unescape(std::string_view token) {
  unescaped_.clear();
  for (std::size_t at = token.find('~'); at != std::string_view::npos && at + 1 < token.size();
       at = token.find('~')) {
    unescaped_.append(token.substr(0, at)) += token[at + 1] == '1' ? '/' : '~';
    token.remove_prefix(at + 2);
  }
  return unescaped_.append(token);
}

std::string child_pointer(std::string_view parent, std::string_view key) {
  std::string pointer;
  pointer.reserve(parent.size() + key.size() + 3);
  pointer.append(parent) += '/';
  std::size_t written = 0;
  for (std::size_t at = 0; at < key.size(); ++at) {
    if (key[at] == '~' || key[at] == '/') {
      pointer.append(key.substr(written, at - written)).append(key[at] == '~' ? "~0" : "~1");
      written = at + 1;
    }
  }
  pointer.append(key.substr(written));
  return pointer;
}

std::string_view parent_pointer(std::string_view pointer) {
  const std::size_t slash = pointer.rfind('/');
  return pointer.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::vector<std::string> pointer_tokens(std::string_view pointer) {
  std::vector<std::string> tokens;
  for (PointerReader reader(pointer); !reader.at_end();) {
    tokens.emplace_back(reader.next());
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

std::vector<std::string> expand_pointer(JsonView root, std::string_view pattern) {
  std::vector<std::string> pointers;
  if (pattern.find('*') == std::string_view::npos) {
    pointers.emplace_back(pattern);
    return pointers;
  }
  visit_pointers(root, pattern, [&pointers](const std::string& pointer) { pointers.push_back(pointer); });
  return pointers;
}

void visit_pointers(JsonView root, std::string_view pattern, const PointerVisitor& visit) {
  visit_below({}, root, pattern, visit);
}

}  // namespace queuegate
