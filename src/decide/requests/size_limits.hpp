#pragma once

#include <optional>

#include "queuegate/decide/decide.hpp"
#include "subject.hpp"

namespace queuegate {

// Refuses an object that no decision should read. It has too many containers and affinity terms, each of
// which takes kilobytes to decide on, or it is of a custom kind and has a field of the wrong type.
Findings unreadable_object_findings(const Policy& policy, const Submission& submission, const Kind& kind);

// The refusal of a workload that needs more edits than a Draft, or the edits stamp, can hold.
Finding too_many_edits(const Subject& subject);

}  // namespace queuegate
