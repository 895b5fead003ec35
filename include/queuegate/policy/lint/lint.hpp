#pragma once

#include "queuegate/policy/model/policy.hpp"

namespace queuegate {

// Finds the parts of a valid policy that its author cannot have meant. The problems are sorted by position.
Problems lint_policy(const Policy& policy, Time now);

}  // namespace queuegate
