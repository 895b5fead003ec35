#include <nlohmann/json.hpp>

#include "queuegate/base/json.hpp"
#include "queuegate/base/pointer.hpp"

namespace queuegate {
namespace {

using Json = nlohmann::json;

void add_operation(Json& patch, const char* operation, std::string path, const Json* value) {
  Json& entry = patch.emplace_back(Json::object());
  entry["op"] = operation;
  entry["path"] = std::move(path);
  if (value != nullptr) {
    entry["value"] = *value;
  }
}

// nlohmann's own diff builds a path for every node; this one only for those that differ.
void diff(const Json& from, const Json& to, const std::string& path, Json& patch) {
  if (from.is_object() && to.is_object()) {
    for (const auto& [key, value] : from.get_ref<const Json::object_t&>()) {
      if (!to.contains(key)) {
        add_operation(patch, "remove", child_pointer(path, key), nullptr);
      }
    }
    for (const auto& [key, value] : to.get_ref<const Json::object_t&>()) {
      const auto before = from.find(key);
      if (before == from.end()) {
        add_operation(patch, "add", child_pointer(path, key), &value);
      } else if (*before != value) {
        diff(*before, value, child_pointer(path, key), patch);
      }
    }
  } else if (from.is_array() && to.is_array() && from.size() <= to.size()) {
    for (std::size_t index = 0; index < to.size(); ++index) {
      if (index >= from.size()) {
        add_operation(patch, "add", path + "/-", &to[index]);
      } else if (from[index] != to[index]) {
        diff(from[index], to[index], path + "/" + std::to_string(index), patch);
      }
    }
  } else if (from != to) {
    add_operation(patch, "replace", path, &to);
  }
}

}  // namespace

Value json_patch(Node from, Node to) {
  const Json null;
  Json patch = Json::array();
  diff(from.exists() ? *from.raw() : null, to.exists() ? *to.raw() : null, "", patch);
  return Value::adopt(std::move(patch));
}

}  // namespace queuegate
