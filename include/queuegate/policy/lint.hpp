#pragma once

#include "queuegate/policy/policy.hpp"

namespace queuegate {

// What loads, but cannot be meant; sorted by position.
Problems lint_policy(const Policy& policy, Time now);

}  // namespace queuegate
