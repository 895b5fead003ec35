#pragma once

#include <cstdint>
#include <vector>

#include "flavors/slots.hpp"
#include "flavors/suitability.hpp"

namespace queuegate {

enum class Horizon : std::uint8_t { ever, now };

// What a workload would draw from a ClusterQueue, flavor by flavor.
class KueueDraw {
 public:
  KueueDraw(const Subject& subject, const QueueRef& queue) : subject_(subject), queue_(queue) {}

  void add(const Workload& workload, const Slot& slot, const Flavor& flavor);
  // What the ClusterQueue could never give, or cannot give now.
  [[nodiscard]] Objections shortages(Horizon horizon) const;

 private:
  const Subject& subject_;
  const QueueRef& queue_;
  std::map<std::string, Resources> by_flavor_;
};

}  // namespace queuegate
