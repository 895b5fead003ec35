#pragma once

#include <optional>

#include "queuegate/decide/decide.hpp"
#include "subject.hpp"

namespace queuegate {

// The refusal of a workload with too many containers and affinity terms. Each takes kilobytes to decide on,
// so one manifest could otherwise use up the server's memory.
std::optional<Finding> size_refusal(const Policy& policy, const Submission& submission, const Kind& kind);

// The refusal of a workload that needs more edits than a Draft, or the edits stamp, can hold.
Finding too_many_edits(const Subject& subject);

}  // namespace queuegate
