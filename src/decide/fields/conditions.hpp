#pragma once

#include "fields/readings.hpp"

namespace queuegate {

bool passes(const Condition& condition, const Reading& reading, const Variables& variables);

// For a rule's `when`: a field that the kind lacks does not match.
bool meets(const FieldSource& source, const Conditions& conditions);

// The rules whose `when` the submitted workload meets. Their `match` is still to be tested.
std::vector<const Rule*> rules_met(const Subject& subject, JsonView submitted);

}  // namespace queuegate
