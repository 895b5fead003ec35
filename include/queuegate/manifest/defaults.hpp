#pragma once

#include "queuegate/base/json/json.hpp"

namespace queuegate {

// Turns a manifest into what the API server shows a mutating webhook: nulls are dropped and defaults are
// filled in, for Jobs, Pods and the built-in template owners. Other kinds, and fields of the wrong
// type, are left alone.
void apply_server_defaults(Value& object);

}  // namespace queuegate
