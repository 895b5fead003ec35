#include "flavors/kueue_quota.hpp"

#include <fmt/format.h>

namespace queuegate {

void KueueDemand::add(const Workload& workload, const Slot& slot, const Flavor& flavor) {
  if (slot.group == nullptr) {
    return;
  }
  for (const auto& [resource, amount] : kueue_request(subject_, workload, workload.pod_sets[slot.pod_set])) {
    if (contains(slot.group->covered, resource) && !amount.is_zero()) {
      by_flavor_[flavor.name] += {{resource, amount}};
    }
  }
}

Objections KueueDemand::shortages(Horizon horizon) const {
  const KueueObjects& kueue = subject_.policy.kueue;
  Objections objections;
  for (const auto& [flavor, amounts] : by_flavor_) {
    const ClusterQueue& queue = *queue_.cluster_queue;
    for (const auto& [resource, amount] : amounts) {
      const auto most = kueue.most_ever(queue, flavor, resource);
      const auto available =
          horizon == Horizon::ever ? most : kueue.free_now(queue, flavor, resource, subject_.cluster);
      if (!available || amount <= *available) {
        continue;
      }
      const auto text = [&resource](Quantity quantity) { return quantity.str(resource); };
      std::string reason =
          horizon == Horizon::ever
              ? fmt::format("{} {} is more than the {} that ClusterQueue {} can ever give", text(amount),
                            resource, text(*available), queue.name)
              : fmt::format(
                    "it needs {} {} on flavor {}, where ClusterQueue {} has {} of {} in use and {} free",
                    text(amount), resource, flavor, queue.name,
                    text(subject_.cluster.kueue_usage(queue.name, flavor).get(resource)),
                    text(most.value_or(*available)), text(std::max(*available, Quantity())));
      objections.push_back({.about_size = true, .reason = std::move(reason), .source = queue.source});
    }
  }
  return objections;
}

}  // namespace queuegate
