#pragma once

#include "queuegate/policy/model/policy.hpp"

namespace queuegate {

// What loads, but cannot be meant; sorted by position.
Problems lint_policy(const Policy& policy, Time now);

}  // namespace queuegate
