#pragma once

#include <string>
#include <vector>

#include "flavors/slots.hpp"

namespace queuegate {

// Why a flavor does not suit a pod set.
struct Objection {
  // Else it is about labels or taints.
  bool about_size = false;
  std::string reason;
  Position source;
};
using Objections = std::vector<Objection>;
std::string reasons_of(const Objections& objections);

// Its labels, its taints and its largest pod.
Objections node_objections(const Flavor& flavor, const NodeDemands& demands, const Resources& per_pod);
// A flavor in reach has a value that the pods ask for, and this one is silent on that key.
Objections missing_label_reasons(const Flavor& flavor, const NodeDemands& demands,
                                 const std::vector<const Flavor*>& reach);
// The limits on the flavor that could never hold the workload, which is on that flavor already.
Objections limit_objections(const Policy& policy, const Flavor& flavor, const WorkloadRecord& record);

// Why none of a slot's flavors suits. `objections` has an entry for each of them.
Finding no_flavor_finding(const Subject& subject, const QueueRef& queue, const PodSet& set, const Slot& slot,
                          const std::vector<Objections>& objections);

// For each key that the pods ask a value of, that some flavor sets, and that all of these leave open.
Findings silent_flavor_warnings(const Subject& subject, const PodSet& set,
                                const std::vector<const Flavor*>& flavors);

}  // namespace queuegate
