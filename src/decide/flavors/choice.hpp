#pragma once

#include <vector>

#include "flavors/slots.hpp"

namespace queuegate {

struct FlavorRequest {
  const Subject& subject;
  const QueueRef& queue;
  const Workload& workload;
  // In that queue, and with no flavors yet.
  const WorkloadRecord& record;
  const std::vector<const Flavor*>& reach;
  // Null where usage plays no part.
  const Ledger* ledger = nullptr;
  // For each pod set, flavors that were chosen before: no other is considered in their place.
  std::vector<Strings> settled;
};

struct ChosenFlavors {
  // For each pod set, those to inject.
  std::vector<Strings> names;
  Findings findings;
};

ChosenFlavors choose_flavors(const FlavorRequest& request);

}  // namespace queuegate
