#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "nodes/node_capacities.hpp"

namespace queuegate::schedule {

struct NodeForecast {
  Placement placement;
  // nullopt: the start depends on a pod with no known end.
  std::optional<Time> start;
};

// The nodes that a forecast leaves out. `reserved_for_others` leaves out the awaited nodes, and also the
// nodes that the previous pass reserved for another workload.
enum class Avoiding : std::uint8_t { none, awaited, reserved_for_others };

// Picks the nodes that will have capacity for the pods soonest. Where no end is known, picks the nodes that
// lack least. The nodes that were reserved for the workload `uid` stay, unless other nodes are clearly
// better. The placement may have fewer pods than were wanted.
NodeForecast soonest_nodes(NodeCapacities& capacities, const UnboundPodSets& pod_sets, const std::string& uid,
                           Avoiding avoiding, Time now);

}  // namespace queuegate::schedule
