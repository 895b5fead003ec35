#pragma once

#include "queuegate/base/json/json.hpp"

namespace queuegate::report {

// The manifest as it was written, plus what changed between its defaulted and its placed form.
Value with_edits(Node written, Node defaulted, Node placed);

// RFC 6902, for the operations that json_patch() makes. False if one does not apply.
bool apply_patch(Value& object, Node patch);

// RFC 7386.
Value merge_patched(Node object, Node patch);

}  // namespace queuegate::report
