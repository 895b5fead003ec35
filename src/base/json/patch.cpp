#include <functional>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/json/pointer.hpp"

namespace queuegate {
namespace {

// The value of a "remove" is not written.
using AddOperation = std::function<void(std::string_view verb, const std::string& path, JsonView value)>;

// `from` and `to` must differ.
void diff(JsonView from, JsonView to, const std::string& path, const AddOperation& add) {
  if (from.is_object() && to.is_object()) {
    for (const auto& [key, value] : from.members()) {
      if (!to[key].is_written()) {
        add("remove", child_pointer(path, key), {});
      }
    }
    for (const auto& [key, value] : to.members()) {
      if (const JsonView before = from[key]; !before.is_written()) {
        add("add", child_pointer(path, key), value);
      } else if (before != value) {
        diff(before, value, child_pointer(path, key), add);
      }
    }
  } else if (from.is_array() && to.is_array() && from.size() <= to.size()) {
    for (std::size_t index = 0; index < to.size(); ++index) {
      if (index >= from.size()) {
        add("add", path + "/-", to.item(index));
      } else if (from.item(index) != to.item(index)) {
        diff(from.item(index), to.item(index), path + "/" + std::to_string(index), add);
      }
    }
  } else {
    add("replace", path, to);
  }
}

void for_each_operation(JsonView from, JsonView to, const AddOperation& add) {
  if (from != to) {
    diff(from, to, "", add);
  }
}

}  // namespace

Value json_patch(JsonView from, JsonView to) {
  Value patch = Value::array();
  for_each_operation(from, to, [&patch](std::string_view verb, const std::string& path, JsonView value) {
    Value operation = Value::object({{"op", verb}, {"path", path}});
    if (verb != "remove") {
      operation.put("value", value);
    }
    patch.push(std::move(operation));
  });
  return patch;
}

std::string json_patch_text(JsonView from, JsonView to) {
  std::string patch = "[";
  patch.reserve(1000);
  for_each_operation(from, to, [&patch](std::string_view verb, const std::string& path, JsonView value) {
    patch.append(patch.size() > 1 ? R"(,{"op":")" : R"({"op":")").append(verb).append(R"(","path":)");
    append_json_string(path, patch);
    if (verb != "remove") {
      append_json(value, patch.append(R"(,"value":)"));
    }
    patch += '}';
  });
  patch += ']';
  return patch;
}

}  // namespace queuegate
