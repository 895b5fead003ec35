#include <algorithm>

#include "queuegate/ledger/ledger.hpp"

namespace queuegate {

bool Assessment::has_room() const {
  return unknown_spend.empty() && shortfalls.empty() &&
         std::ranges::none_of(excesses, &Charge::enforced, &Excess::charge);
}

bool Assessment::admits(const WorkloadRecord& record) const {
  const auto limit_stops = [&record](const Excess& excess) {
    return excess.charge.enforced() && (record.released || !excess.charge.waits());
  };
  const auto budget_stops = [&record](const Shortfall& shortfall) {
    return record.released || shortfall.bill.budget->when_exceeded == WhenExceeded::reject;
  };
  return unknown_spend.empty() && std::ranges::none_of(excesses, limit_stops) &&
         std::ranges::none_of(shortfalls, budget_stops);
}

}  // namespace queuegate
