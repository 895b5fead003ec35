#include <nlohmann/json.hpp>

#include "queuegate/base/json/convert.hpp"
#include "queuegate/base/json/json.hpp"

namespace queuegate {
namespace {

std::string library_dump(const nlohmann::json& tree, int indent = -1) {
  return tree.dump(indent, ' ', false, nlohmann::json::error_handler_t::replace);
}

// nlohmann decodes each byte as UTF-8. Nearly all our text is printable ASCII, which needs none of that.
void write_string(std::string_view string, std::string& text) {
  const std::size_t start = text.size();
  text += '"';
  std::size_t written = 0;
  for (std::size_t at = 0; at < string.size(); ++at) {
    const char letter = string[at];
    if (letter < ' ' || letter > '~') {
      text.replace(start, std::string::npos, library_dump(string));
      return;
    }
    if (letter == '"' || letter == '\\') {
      text.append(string.substr(written, at - written)) += '\\';
      written = at;
    }
  }
  text.append(string.substr(written)) += '"';
}

void write_compact(JsonView node, std::string& text) {
  if (node.is_string()) {
    write_string(node.text(), text);
  } else if (const auto* whole = node.as<std::int64_t>()) {
    text += std::to_string(*whole);
  } else if (node.size() == 0) {
    text += library_dump(to_nlohmann(node));
  } else {
    text += node.is_object() ? '{' : '[';
    for (const auto& [key, value] : node.members()) {
      write_string(key, text);
      text += ':';
      write_compact(value, text);
      text += ',';
    }
    for (const JsonView item : node.items()) {
      write_compact(item, text);
      text += ',';
    }
    text.back() = node.is_object() ? '}' : ']';
  }
}

}  // namespace

std::string JsonView::dump(int indent) const {
  if (indent >= 0) {
    return library_dump(to_nlohmann(*this), indent);
  }
  std::string text;
  write_compact(*this, text);
  return text;
}

}  // namespace queuegate
