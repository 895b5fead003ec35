#pragma once

#include <string>
#include <vector>

#include "subject.hpp"

namespace queuegate {

// One choice of flavor to make: for a pod set, and under Kueue for each resource group that it draws on.
struct Slot {
  std::size_t pod_set = 0;
  // In order of preference.
  std::vector<const Flavor*> flavors;
  // Null for a choice among queuegate's own flavors.
  const ResourceGroup* group = nullptr;
};

// Flavors that the policy does not hold are left out, and with them a slot that they could have filled.
std::vector<Slot> slots_of(const Subject& subject, const QueueRef& queue, const Workload& workload);

// The flavors of a queue and of all that it routes to.
std::vector<const Flavor*> flavors_in_reach(const Policy& policy, const QueueRef& queue,
                                            const Variables& variables);

// What Kueue would need for a pod set: the least that it may admit, by its own arithmetic.
Resources kueue_request(const Subject& subject, const Workload& workload, const PodSet& set);

}  // namespace queuegate
