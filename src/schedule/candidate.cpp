#include "candidate.hpp"

namespace queuegate::schedule {

Candidate Candidate::of(const Policy& policy, RecordPtr record, const WorkloadRecord* stored) {
  Charges charges = charges_of(policy, *record);
  // A limit that refuses has counted the workload since it was created, but not on a flavor that it moves to.
  std::erase_if(charges.limits, [stored](const Charge& charge) {
    const bool is_new = stored != nullptr && !charge.limit->flavor.empty();
    return !charge.enforced() || (!charge.waits() && !is_new);
  });
  // Likewise a budget that refuses has yet to pay only for a dearer flavor.
  if (auto& bill = charges.bill; bill && bill->budget->when_exceeded == WhenExceeded::reject) {
    const std::optional<Bill> paid = stored == nullptr ? bill : charges_of(policy, *stored).bill;
    if (paid && paid->rate < bill->rate) {
      bill->rate = bill->rate - paid->rate;
    } else {
      bill.reset();
    }
  }
  return {.record = std::move(record),
          .queue = charges.queue ? charges.queue->spec : nullptr,
          .limits = std::move(charges.limits),
          .bill = std::move(charges.bill)};
}

void Candidate::meet(Obstacle found) {
  if (!obstacle || (!obstacle->is_lasting() && (found.is_lasting() || found.scope < obstacle->scope))) {
    obstacle = std::move(found);
  }
}

}  // namespace queuegate::schedule
