#include "queuegate/offline/edits.hpp"

#include <algorithm>
#include <string>

#include "queuegate/base/json/pointer.hpp"

namespace queuegate::offline {
namespace {

bool apply_operation(Value& object, JsonView operation) {
  const std::string_view path = operation["path"].text();
  return operation["op"].text() == "remove" ? object.erase(path) : object.set(path, operation["value"]);
}

}  // namespace

Value with_edits(JsonView written, JsonView defaulted, JsonView mutated) {
  Value edited(written);
  const Value patch = json_patch(defaulted, mutated);
  for (const JsonView operation : patch.view().items()) {
    // Removing a default that was never written fails, which leaves the manifest as it should be.
    apply_operation(edited, operation);
  }
  // Labels that a Job inherits from its template are lost once it has one of its own, so they are spelt out.
  const bool inherits =
      written["metadata"]["labels"].size() == 0 && defaulted["metadata"]["labels"].size() > 0;
  if (inherits && patch.view().size() > 0) {
    edited.set("/metadata/labels", mutated["metadata"]["labels"]);
  }
  return edited;
}

bool apply_patch(Value& object, JsonView patch) {
  return std::ranges::all_of(patch.items(),
                             [&](JsonView operation) { return apply_operation(object, operation); });
}

Value merge_patched(JsonView object, JsonView patch) {
  if (!patch.is_object()) {
    return patch;
  }
  Value patched = object.is_object() ? Value(object) : Value::object();
  for (const auto& [key, value] : patch.members()) {
    if (value.exists()) {
      patched.put(key, merge_patched(object[key], value));
    } else {
      patched.erase(child_pointer("", key));
    }
  }
  return patched;
}

}  // namespace queuegate::offline
