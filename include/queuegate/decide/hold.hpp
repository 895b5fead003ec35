#pragma once

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/units/time.hpp"
#include "queuegate/policy/model/policy.hpp"

// The marks of a held workload: the held stamp, and whatever keeps its kind from starting.
namespace queuegate {

// False for a custom kind with no suspend flag, where Kueue is off.
bool can_hold(const Policy& policy, const Kind& kind);
// Stamped, and really kept from starting.
bool is_held(const Kind& kind, JsonView object);
void put_hold(Value& object, const Policy& policy, const Kind& kind, Time since);
// Gives the object the marks that an earlier version of it has.
void restore_hold(Value& object, const Kind& kind, JsonView held);
// Takes off the marks that are there, under whatever policy they were put on.
void lift_hold(Value& object, const Kind& kind);

// Keeps a Pod off the named nodes, in each term of its required affinity.
void avoid_nodes(Value& pod, const Strings& nodes);

}  // namespace queuegate
