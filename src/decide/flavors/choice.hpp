#pragma once

#include <vector>

#include "flavors/slots.hpp"

namespace queuegate {

struct FlavorRequest {
  const Subject& subject;
  const QueueRef& queue;
  const Workload& workload;
  // The record names the queue, and has no flavors yet.
  const WorkloadRecord& record;
  // The flavors_in_reach() of the queue that the workload was submitted to.
  const std::vector<const Flavor*>& reach;
  // nullptr: current usage plays no part in the choice.
  const LedgerReader* ledger = nullptr;
  // For each pod set, the flavors that mutate() chose. A slot that has such a flavor considers no other.
  std::vector<Strings> settled;
};

struct ChosenFlavors {
  // For each pod set, the flavors to inject.
  std::vector<Strings> names;
  Findings findings;
};

ChosenFlavors choose_flavors(const FlavorRequest& request);

}  // namespace queuegate
