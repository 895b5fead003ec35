#pragma once

#include <string>
#include <vector>

#include "subject.hpp"

namespace queuegate {

// One choice of a flavor. A pod set has one slot for queuegate's own flavors, and under Kueue one slot for
// each resource group that covers a resource which the pod set requests.
struct Slot {
  std::size_t pod_set = 0;
  // In order of preference.
  std::vector<const Flavor*> flavors;
  // nullptr for a choice among queuegate's own flavors.
  const ResourceGroup* group = nullptr;
};

// A slot is left out if the policy does not know one of its flavors.
std::vector<Slot> slots_of(const Subject& subject, const QueueRef& queue, const Workload& workload);

// The flavors of a queue and of every queue that it routes to, directly or not.
std::vector<const Flavor*> flavors_in_reach(const Policy& policy, const QueueRef& queue,
                                            const Variables& variables);

// The least quota with which Kueue may admit the pod set, by Kueue's own arithmetic.
Resources kueue_request(const Subject& subject, const Workload& workload, const PodSet& set);

}  // namespace queuegate
