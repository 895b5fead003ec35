#include "candidate.hpp"

namespace queuegate::schedule {

namespace {

std::string lost_flavor_of(const Policy& policy, const QueueRef& queue, const WorkloadRecord& record) {
  const Strings& offered = queue.spec->flavors;
  const auto is_offered = [&offered](const std::string& name) { return contains(offered, name); };
  for (const PodSetRecord& pods : record.pods) {
    // Beside Kueue, the ClusterQueue says which flavors there are.
    if (!offered.empty() && queue.local_queue == nullptr && !std::ranges::all_of(pods.flavors, is_offered) &&
        !std::ranges::all_of(flavors_of(policy, queue, pods), is_offered)) {
      return join(pods.flavors, ",");
    }
  }
  return {};
}

}  // namespace

Candidate Candidate::of(const Policy& policy, Time now, RecordPtr record, const WorkloadRecord* stored) {
  static const Queue gone;
  Charges charges = charges_of(policy, *record);
  // A `reject` limit has counted the workload since its creation, except on a flavor that the workload moves
  // to.
  std::erase_if(charges.limits, [stored](const Charge& charge) {
    const bool is_new = stored != nullptr && !charge.limit->flavor.empty();
    return !charge.enforced() || (!charge.waits() && !is_new);
  });
  // Likewise a `reject` budget has yet to pay only for a dearer flavor, unless its start has been moved
  // to the future.
  if (auto& bill = charges.bill;
      bill && bill->budget->when_exceeded == WhenExceeded::reject && bill->budget->start <= now) {
    const std::optional<Bill> paid = stored == nullptr ? bill : charges_of(policy, *stored).bill;
    if (paid && paid->rate < bill->rate) {
      bill->rate = bill->rate - paid->rate;
    } else {
      bill.reset();
    }
  }
  std::string lost_flavor = charges.queue ? lost_flavor_of(policy, *charges.queue, *record) : "";
  return {.record = std::move(record),
          .queue = charges.queue ? charges.queue->spec : &gone,
          .lost_flavor = std::move(lost_flavor),
          .limits = std::move(charges.limits),
          .bill = std::move(charges.bill)};
}

void Candidate::meet(Obstacle found) {
  if (!obstacle || (!obstacle->is_lasting() && (found.is_lasting() || found.scope < obstacle->scope))) {
    obstacle = std::move(found);
  }
}

}  // namespace queuegate::schedule
