#pragma once

#include "queuegate/base/json/json.hpp"

namespace queuegate::offline {

// The manifest as it was written, plus what changed between its defaulted and its mutated form.
Value with_edits(JsonView written, JsonView defaulted, JsonView mutated);

// Applies the RFC 6902 operations that json_patch() makes. False if an operation does not apply.
bool apply_patch(Value& object, JsonView patch);

// Applies an RFC 7386 merge patch.
Value merge_patched(JsonView object, JsonView patch);

}  // namespace queuegate::offline
