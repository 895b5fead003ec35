#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "queuegate/ledger/workload_record.hpp"

namespace queuegate {

struct PendingCharge {
  RecordPtr record;
  // The resourceVersion that an update replaces; empty for a create.
  std::string replaces;
  // Whose cap it counts against.
  std::string maker;
  SteadyTime expires;
  bool is_release = false;
};

// All that is known of one name. It counts once, at the largest of its charges.
struct Entry {
  RecordPtr stored;
  std::vector<PendingCharge> pending_charges;
  // The list in which `stored` was last seen.
  std::uint32_t list = 0;
  // Its owner is charged in its place.
  bool covered = false;

  // The stored object, if it counts by itself.
  [[nodiscard]] const WorkloadRecord* counted() const {
    return stored && !covered && !stored->is_intermediate_owner ? stored.get() : nullptr;
  }
};

}  // namespace queuegate
