#pragma once

#include <cstdint>
#include <vector>

#include "flavors/slots.hpp"
#include "flavors/suitability.hpp"

namespace queuegate {

enum class Horizon : std::uint8_t { ever, now };

// The quota that a workload would take from a ClusterQueue, flavor by flavor.
class KueueDemand {
 public:
  KueueDemand(const Subject& subject, const QueueRef& queue) : subject_(subject), queue_(queue) {}

  void add(const Workload& workload, const Slot& slot, const Flavor& flavor);
  // One objection for each amount that the ClusterQueue cannot give: ever, or now.
  [[nodiscard]] Objections shortages(Horizon horizon) const;

 private:
  const Subject& subject_;
  const QueueRef& queue_;
  std::map<std::string, Resources> by_flavor_;
};

}  // namespace queuegate
