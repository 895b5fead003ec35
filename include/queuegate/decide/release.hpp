#pragma once

#include "queuegate/decide/decide.hpp"

namespace queuegate {

// A held object as its release leaves it: with no hold, and on the flavor that `planned` has.
Value released_object(const DecisionContext& context, const Kind& kind, JsonView held,
                      const WorkloadRecord& planned);

// Keeps a Pod off the named nodes, in each term of its required affinity.
void avoid_nodes(Value& pod, const Strings& nodes);

}  // namespace queuegate
