#pragma once

#include "queuegate/policy/model/policy.hpp"

namespace queuegate {

// Whether a queue's name as written, which may hold variables, can stand for the other.
bool may_name(std::string_view written, const Queue& queue);

// Reasoning about conditions. Each errs towards finding nothing wrong.
bool on_same_field(const Condition& one, const Condition& other);
bool can_both_hold(const Condition& one, const Condition& other);
bool implies(const Condition& given, const Condition& wanted);
bool breaks(const Assignment& edit, const Condition& condition);
// "wallTime", "total[cpu]".
std::string field_label(Field field, std::string_view key);

void lint_routes(const Policy& policy, Problems& problems);
void lint_fields(const Policy& policy, Problems& problems);

}  // namespace queuegate
