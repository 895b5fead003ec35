#pragma once

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/json/json.hpp"
#include "queuegate/workload/kind.hpp"

// What the API server would refuse in the fields that decisions read, for commands that run without one.
// Every finding is `invalid`.
namespace queuegate {

bool is_namespace_name(std::string_view text);

// A slip for a built-in kind that is gated, such as `kind: job` or a Job with `apiVersion: v1`.
Findings kind_errors(JsonView object);

// What cannot be decoded, and so never reaches a webhook.
Findings type_errors(const Kind& kind, JsonView object);

// What fails validation, which comes after the edits. The API server stores a custom kind without looking
// at its templates and only refuses the pods later, so those get warnings.
Findings value_errors(const Kind& kind, JsonView object);

}  // namespace queuegate
