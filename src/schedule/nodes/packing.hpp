#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "queuegate/base/units/resources.hpp"
#include "queuegate/workload/node_demands.hpp"

namespace queuegate::schedule {

// The usable nodes that suit one set of demands.
struct SuitableNodes {
  // The unguarded nodes have room for no more than this many pods of this size, or of any larger one.
  struct Shortage {
    Resources request;
    std::int64_t pods = 0;
  };
  struct Size {
    const Resources* empty = nullptr;
    std::int64_t nodes = 0;
  };

  NodeDemands demands;
  std::vector<std::size_t> nodes;
  std::vector<bool> has_node;
  std::vector<Size> sizes;
  // These two keep a pass from walking every node for every workload. Room only shrinks during a pass.
  std::vector<Shortage> shortages;
  std::size_t last_used = 0;
};

// The equal pods of one group.
struct UnboundPodSet {
  SuitableNodes* suitable = nullptr;
  Resources request;
  std::int64_t pods = 0;
};
using UnboundPodSets = std::vector<UnboundPodSet>;

struct NodePlacement {
  std::size_t node = 0;
  Resources amount;
};

// Where a workload's pods would go.
struct Placement {
  std::vector<NodePlacement> parts;
  std::int64_t pods = 0;
};

std::int64_t pods_in(const UnboundPodSets& pod_sets);
// What a spread takes of each node.
std::map<std::size_t, Resources> by_node(const Placement& placement);
Resources with_pod_slot(Resources per_pod);

// One that proves that the unguarded nodes cannot hold all of the ask.
const SuitableNodes::Shortage* known_shortage(const UnboundPodSet& pod_set);
void note_shortage(const UnboundPodSet& pod_set, std::int64_t pods);

// A spread in the making, one ask after the other. It leaves the nodes as they are.
class Packing {
 public:
  explicit Packing(const UnboundPodSets& pod_sets) : tracks_nodes_(pod_sets.size() > 1) {}

  void begin(const UnboundPodSet& pod_set) { wanted_ = pod_set.pods; }
  [[nodiscard]] std::int64_t wanted() const { return wanted_; }
  [[nodiscard]] bool is_empty() const { return placement_.pods == 0; }
  // By the earlier asks.
  [[nodiscard]] Resources taken(std::size_t node) const;
  // How many of the ask's pods the room would hold, beside those.
  [[nodiscard]] std::int64_t fitting(std::size_t node, const Resources& capacity,
                                     const UnboundPodSet& pod_set) const;
  void put(std::size_t node, const UnboundPodSet& pod_set, std::int64_t fitting);
  Placement finish() { return std::move(placement_); }

 private:
  bool tracks_nodes_;
  std::int64_t wanted_ = 0;
  Placement placement_;
  std::unordered_map<std::size_t, Resources> taken_;
};

}  // namespace queuegate::schedule
