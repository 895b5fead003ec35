#pragma once

#include "queuegate/base/json/json.hpp"

namespace queuegate::offline {

// The manifest as it was written, plus what changed between its defaulted and its placed form.
Value with_edits(JsonView written, JsonView defaulted, JsonView placed);

// RFC 6902, for the operations that json_patch() makes. False if one does not apply.
bool apply_patch(Value& object, JsonView patch);

// RFC 7386.
Value merge_patched(JsonView object, JsonView patch);

}  // namespace queuegate::offline
