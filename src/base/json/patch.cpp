#include "queuegate/base/json/json.hpp"
#include "queuegate/base/json/pointer.hpp"

namespace queuegate {
namespace {

void add_operation(Value& patch, std::string_view verb, std::string_view path, JsonView value = {}) {
  Value operation;
  operation.put("op", verb);
  operation.put("path", path);
  if (verb != "remove") {
    operation.put("value", value);
  }
  patch.push(std::move(operation));
}

// `from` and `to` must differ.
void diff(JsonView from, JsonView to, const std::string& path, Value& patch) {
  if (from.is_object() && to.is_object()) {
    for (const auto& [key, value] : from.members()) {
      if (!to[key].is_written()) {
        add_operation(patch, "remove", child_pointer(path, key));
      }
    }
    for (const auto& [key, value] : to.members()) {
      if (const JsonView before = from[key]; !before.is_written()) {
        add_operation(patch, "add", child_pointer(path, key), value);
      } else if (before != value) {
        diff(before, value, child_pointer(path, key), patch);
      }
    }
  } else if (from.is_array() && to.is_array() && from.size() <= to.size()) {
    for (std::size_t index = 0; index < to.size(); ++index) {
      if (index >= from.size()) {
        add_operation(patch, "add", path + "/-", to.item(index));
      } else if (from.item(index) != to.item(index)) {
        diff(from.item(index), to.item(index), path + "/" + std::to_string(index), patch);
      }
    }
  } else {
    add_operation(patch, "replace", path, to);
  }
}

}  // namespace

Value json_patch(JsonView from, JsonView to) {
  Value patch = Value::array();
  if (from != to) {
    diff(from, to, "", patch);
  }
  return patch;
}

}  // namespace queuegate
