#pragma once

#include "queuegate/decide/decide.hpp"
#include "queuegate/workload/workload.hpp"

// Whose word is taken.
namespace queuegate {

// The controller manager, Kueue, the policy's controllers, and those of the object's kind or its owner's.
bool is_trusted(const Policy& policy, const Kind& kind, JsonView object, std::string_view user);

bool is_exempt(const Policy& policy, std::string_view ns, std::string_view user, const Strings& groups);

// Any one match is enough.
bool in_audience(const Audience& audience, const Variables& variables, const Strings& groups);

// Those that the policy names, which are all that a decision can turn on.
Strings named_groups(const Policy& policy, std::string_view ns, const Strings& groups);

// The kind of the object's controller, if the policy knows it.
const Kind* owner_kind(const Policy& policy, JsonView object);

}  // namespace queuegate
