#include "queuegate/workload/stamps.hpp"

#include "queuegate/base/json/pointer.hpp"
#include "queuegate/base/text/concat.hpp"

namespace queuegate {
namespace {

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace

std::string_view annotation_of(JsonView owner, std::string_view key) {
  return owner["metadata"]["annotations"][key].text();
}

std::string_view label_of(JsonView owner, std::string_view key) {
  return owner["metadata"]["labels"][key].text();
}

std::string annotation_pointer(std::string_view owner_pointer, std::string_view key) {
  return child_pointer(concat({owner_pointer, "/metadata/annotations"}), key);
}

std::string label_pointer(std::string_view owner_pointer, std::string_view key) {
  return child_pointer(concat({owner_pointer, "/metadata/labels"}), key);
}

void set_annotation(Value& object, std::string_view owner_pointer, std::string_view key,
                    std::string_view text) {
  const JsonView present = object.at(owner_pointer)["metadata"]["annotations"][key];
  if (text.empty() ? !present.is_written() : present.text() == text) {
    return;
  }
  const std::string pointer = annotation_pointer(owner_pointer, key);
  if (!text.empty()) {
    object.set(pointer, text);
  } else if (object.erase(pointer) && object.at(parent_pointer(pointer)).size() == 0) {
    object.erase(parent_pointer(pointer));
  }
}

std::string encode_groups(const Strings& groups) {
  Strings encoded;
  for (const std::string& group : groups) {
    encoded.push_back(replaced(replaced(group, "%", "%25"), ",", "%2C"));
  }
  return join(encoded, ",");
}

Strings decode_groups(std::string_view text) {
  Strings groups = split(text, ',');
  for (std::string& group : groups) {
    group = replaced(replaced(group, "%2C", ","), "%25", "%");
  }
  return groups;
}

}  // namespace queuegate
