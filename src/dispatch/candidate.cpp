#include "candidate.hpp"

namespace queuegate::dispatch {

Candidate Candidate::of(const Policy& policy, FactsPtr facts, Move move) {
  Charges charges = charges_of(policy, *facts);
  // A limit that refuses has counted the workload since it was created, but not on a flavor that it moves to.
  std::erase_if(charges.limits, [move](const Charge& charge) {
    const bool is_new = move == Move::flavor && !charge.limit->flavor.empty();
    return !charge.enforced() || (!charge.waits() && !is_new);
  });
  if (charges.bill && charges.bill->budget->when_exceeded != WhenExceeded::wait) {
    charges.bill.reset();
  }
  return {.facts = std::move(facts),
          .queue = charges.queue ? charges.queue->spec : nullptr,
          .limits = std::move(charges.limits),
          .bill = std::move(charges.bill)};
}

void Candidate::meet(Obstacle found) {
  if (!obstacle || (!obstacle->is_lasting() && (found.is_lasting() || found.breadth < obstacle->breadth))) {
    obstacle = std::move(found);
  }
}

}  // namespace queuegate::dispatch
