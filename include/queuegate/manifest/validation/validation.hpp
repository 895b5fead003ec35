#pragma once

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/json/json.hpp"
#include "queuegate/workload/kind.hpp"

// The API server's own validation of the fields that decisions read, for commands that run without a cluster.
// Every finding has the code `invalid`.
namespace queuegate {

bool is_namespace_name(std::string_view text);

// Finds a misspelling of a gated built-in kind, such as `kind: job` or a Job with `apiVersion: v1`.
Findings kind_errors(JsonView object);

// Finds the fields that the API server cannot decode. An object with such a field never reaches a webhook.
Findings type_errors(const Kind& kind, JsonView object);

// Finds the values that fail the API server's validation, which runs after mutation. The API server stores a
// custom kind without validating its templates, and refuses only the pods, so a custom kind gets warnings.
Findings value_errors(const Kind& kind, JsonView object);

}  // namespace queuegate
