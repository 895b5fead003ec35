#pragma once

#include "subject.hpp"

// By default the Job controller replaces a pod as soon as the pod begins to terminate, so a deleted pod, or a
// quick suspend and resume, gives a Job more pods than it is charged for. With `podReplacementPolicy: Failed`
// the controller waits until the old pod has ended. Every Job that a limit counts gets that value.
namespace queuegate {

// Whether the object is a Job that would replace its pods early.
bool replaces_pods_early(const Kind& kind, JsonView object);

// `charges` are those of the object.
void delay_pod_replacement(const Kind& kind, const Charges& charges, Value& object);
// The same for a stored workload or a child, whose charges follow from its stamps.
void delay_pod_replacement(const Subject& subject, Value& object);

}  // namespace queuegate
