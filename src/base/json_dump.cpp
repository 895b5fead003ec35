#include <algorithm>
#include <nlohmann/json.hpp>

#include "queuegate/base/json.hpp"

namespace queuegate {
namespace {

using Json = nlohmann::json;

std::string library_dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// nlohmann decodes each byte as UTF-8. Nearly all our text is printable ASCII, which needs none of that.
void write_string(const std::string& string, std::string& text) {
  if (!std::ranges::all_of(string, [](char letter) { return letter >= ' ' && letter <= '~'; })) {
    text += library_dump(string, -1);
    return;
  }
  text += '"';
  auto from = string.begin();
  for (auto at = from; at != string.end(); ++at) {
    if (*at == '"' || *at == '\\') {
      text.append(std::exchange(from, at), at) += '\\';
    }
  }
  text.append(from, string.end()) += '"';
}

void write_compact(const Json& json, std::string& text) {
  if (const auto* string = json.get_ptr<const Json::string_t*>()) {
    write_string(*string, text);
  } else if (!json.is_structured() || json.empty()) {
    text += library_dump(json, -1);
  } else {
    text += json.is_object() ? '{' : '[';
    for (auto item = json.begin(); item != json.end(); ++item) {
      if (json.is_object()) {
        write_string(item.key(), text);
        text += ':';
      }
      write_compact(*item, text);
      text += ',';
    }
    text.back() = json.is_object() ? '}' : ']';
  }
}

}  // namespace

std::string Node::dump(int indent) const {
  if (json_ == nullptr || indent >= 0) {
    return json_ == nullptr ? "null" : library_dump(*json_, indent);
  }
  std::string text;
  write_compact(*json_, text);
  return text;
}

}  // namespace queuegate
