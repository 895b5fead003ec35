#pragma once

#include <optional>

#include "queuegate/decide/decide.hpp"

namespace queuegate {

// The refusal of a workload with too many containers and affinity terms. Each takes kilobytes to decide on,
// so one manifest could otherwise use up the server's memory.
std::optional<Finding> width_refusal(const Policy& policy, const Submission& submission, const Kind& kind);

}  // namespace queuegate
