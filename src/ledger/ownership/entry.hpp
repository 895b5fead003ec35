#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "queuegate/ledger/workload_record.hpp"

namespace queuegate {

struct Reservation {
  FactsPtr facts;
  // The resourceVersion that an update replaces; empty for a create.
  std::string replaces;
  // Whose cap it counts against.
  std::string maker;
  SteadyTime expires;
  bool is_release = false;
};

// All that is known of one name. It counts once, at the largest of its charges.
struct Entry {
  FactsPtr stored;
  std::vector<Reservation> reservations;
  // The list in which `stored` was last seen.
  std::uint32_t list = 0;
  // Its owner is charged in its place.
  bool covered = false;

  // The stored object, if it counts by itself.
  [[nodiscard]] const Facts* counted() const {
    return stored && !covered && !stored->is_link ? stored.get() : nullptr;
  }
};

}  // namespace queuegate
