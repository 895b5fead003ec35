#pragma once

#include "fields/readings.hpp"

namespace queuegate {

// Tests a rule's `when`. A condition on a field that the kind lacks is not met.
bool meets(const FieldSource& source, const Conditions& conditions);

// The rules whose `when` the submitted workload meets. Their `match` is still to be tested.
std::vector<const Rule*> rules_met(const Subject& subject, JsonView submitted);

}  // namespace queuegate
