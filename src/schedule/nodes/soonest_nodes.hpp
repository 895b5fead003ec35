#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "nodes/node_capacities.hpp"

namespace queuegate::dispatch {

struct Prospect {
  Spread spread;
  // Nothing if it hangs on a pod with no known end.
  std::optional<Time> start;
};

// Which nodes are out of bounds.
enum class Avoiding : std::uint8_t { none, draining, kept_for_others };

// The nodes that will have room for the pods soonest or, with no known ends, that lack least. Those that
// were kept for the workload before stay unless others are clearly better. It may place too few pods.
Prospect soonest_nodes(NodeRooms& rooms, const Asks& asks, const std::string& uid, Avoiding avoiding,
                       Time now);

}  // namespace queuegate::dispatch
