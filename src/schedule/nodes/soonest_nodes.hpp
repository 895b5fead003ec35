#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "nodes/node_capacities.hpp"

namespace queuegate::schedule {

struct NodeForecast {
  Placement placement;
  // Nothing if it hangs on a pod with no known end.
  std::optional<Time> start;
};

// Which nodes are out of bounds.
enum class Avoiding : std::uint8_t { none, awaited, reserved_for_others };

// The nodes that will have room for the pods soonest or, with no known ends, that lack least. Those that
// were kept for the workload before stay unless others are clearly better. It may place too few pods.
NodeForecast soonest_nodes(NodeCapacities& capacities, const UnboundPodSets& pod_sets, const std::string& uid,
                           Avoiding avoiding, Time now);

}  // namespace queuegate::schedule
