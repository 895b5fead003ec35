#pragma once

#include <string>
#include <vector>

#include "edits/draft.hpp"
#include "queuegate/policy/model/policy.hpp"

namespace queuegate {

// The node requirements that keep pods of these flavors off the nodes of every other exclusive flavor.
std::vector<LabelRequirement> exclusions_for(const Policy& policy, const Strings& flavors);

// Gives a pod spec the flavors' labels and tolerations, and the exclusions.
void inject_flavors(const Policy& policy, const Strings& flavors, const std::string& spec_pointer,
                    Draft& draft);

// Does what inject_flavors() does, to demands that have been read from a pod spec already.
NodeDemands with_flavor(const Policy& policy, const Flavor& flavor, NodeDemands demands);

// Adds the requirements to each term of the required node affinity, or to a new term if there is none. `list`
// is matchExpressions or matchFields.
void require_in_each_term(const std::vector<LabelRequirement>& requirements, std::string_view list,
                          const std::string& spec_pointer, Draft& draft);

}  // namespace queuegate
