#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "capacity.hpp"
#include "nodes/packing.hpp"
#include "queuegate/schedule/nodes/node_table.hpp"

namespace queuegate::schedule {

struct NodeCapacity {
  const ClusterNode* node = nullptr;
  Capacity capacity;
  // With only its permanent pods, and that amount's index among the distinct ones.
  Resources empty;
  std::size_t size = 0;
  // From the pass before.
  const ReservedNode* was_reserved = nullptr;
  std::string reserved_for;
  // Its holder still lacks room, rather than only having pods on their way.
  bool is_awaited = false;

  [[nodiscard]] bool is_reserved() const {
    return was_reserved != nullptr || capacity.reservation().has_value();
  }
};

// The nodes through one pass.
class NodeCapacities {
 public:
  struct PlacementTerms {
    std::optional<Time> end;
    // For a released workload whose pods are yet to be made, and will be steered by the pass before.
    const PendingBinding* future_pods = nullptr;
  };

  NodeCapacities(const NodeTable& table, const NodePlan& previous);

  [[nodiscard]] std::vector<NodeCapacity>& nodes() { return nodes_; }
  [[nodiscard]] const std::vector<NodeCapacity>& nodes() const { return nodes_; }
  // Null for a node that is gone or not usable.
  NodeCapacity* find(const std::string& name);
  // Call it once the bound pods are in.
  void note_empty_sizes();

  SuitableNodes& suitable_nodes_for(const NodeDemands& demands);
  SuitableNodes& suitable_nodes_for(const std::shared_ptr<const NodeDemands>& demands);

  // Lowers the counts to what the empty nodes could hold. Gives a group of which they hold not one pod.
  const UnboundPodSet* limit_to_empty_nodes(UnboundPodSets& pod_sets);
  Placement place_when_empty(UnboundPodSets& pod_sets);
  // As many of the pods as have room now.
  Placement place(const UnboundPodSets& pod_sets, const PlacementTerms& terms);
  // The same, but if they do not all fit, only the count is of use, and that as an upper bound.
  Placement place_all(const UnboundPodSets& pod_sets, const PlacementTerms& terms);
  void take(const Placement& placement, std::optional<Time> end);

  [[nodiscard]] bool has_awaited_node(const UnboundPodSets& pod_sets) const;
  void reserve(const Placement& placement, const std::string& reserved_for, std::optional<Time> until);
  // For a holder that has taken its room, until its pods are bound.
  void reserve_until_bound(const Placement& placement, const std::string& reserved_for);

 private:
  void place_on_unreserved(const UnboundPodSet& pod_set, bool is_only_set, Packing& packing);
  void place_on_reserved(const UnboundPodSet& pod_set, const PlacementTerms& terms, Packing& packing);
  NodeCapacity& mark_reserved(std::size_t node, const std::string& reserved_for);

  std::vector<NodeCapacity> nodes_;
  std::unordered_map<std::string_view, std::size_t> by_name_;
  std::vector<std::size_t> reserved_nodes_;
  std::deque<SuitableNodes> suitable_nodes_;
  std::unordered_multimap<std::uint64_t, SuitableNodes*> suitable_by_hash_;
  std::unordered_map<std::shared_ptr<const NodeDemands>, SuitableNodes*> suitable_by_address_;
};

}  // namespace queuegate::schedule
