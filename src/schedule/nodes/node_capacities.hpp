#pragma once

#include <cstdint>
#include <deque>
#include <limits>
#include <map>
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
  // The node's free capacity if it ran only its permanent pods.
  Resources empty;
  // The capacity that this pass has taken for pods which are not bound yet.
  Resources promised;
  // Nodes with equal `empty` amounts have the same number here.
  std::size_t size = 0;
  // The node's reservation in the previous pass, or nullptr.
  const ReservedNode* was_reserved = nullptr;
  // The uid of the workload for which this pass reserved the node.
  std::string reserved_for;
  // The priority of that workload's pods.
  std::int64_t reserved_priority = 0;
  // True while that workload waits for capacity. False if the workload only waits for its pods to be bound.
  bool is_awaited = false;

  // In this pass or in the previous pass, whose reservations new pods still avoid.
  [[nodiscard]] bool is_reserved() const {
    return was_reserved != nullptr || capacity.reservation().has_value();
  }
};

// The capacity of every usable node, as it changes during one pass. A node is known by its index in nodes().
class NodeCapacities {
 public:
  // The facts about a workload that decide which reserved nodes it may use.
  struct PlacementTerms {
    // When the workload ends at the latest. nullopt: the workload has no wall time.
    std::optional<Time> end;
    // Set for a released workload whose pods are not created yet. Those pods will get an affinity against the
    // nodes that the previous pass reserved.
    const PendingBinding* future_pods = nullptr;
  };

  NodeCapacities(const NodeTable& table, const NodePlan& previous);

  [[nodiscard]] std::vector<NodeCapacity>& nodes() { return nodes_; }
  [[nodiscard]] const std::vector<NodeCapacity>& nodes() const { return nodes_; }
  // nullptr for a node that is gone or not usable.
  NodeCapacity* find(const std::string& name);
  // Call this after the bound pods have been added, and before suitable_nodes_for().
  void note_empty_sizes();

  SuitableNodes& suitable_nodes_for(const NodeDemands& demands);
  SuitableNodes& suitable_nodes_for(const std::shared_ptr<const NodeDemands>& demands);

  // The same nodes without the named ones, which are sorted and must outlive this object.
  SuitableNodes& without(SuitableNodes& suitable, const Strings& closed);

  // Lowers each set's count to what the empty nodes could hold, so that a workload which is larger than the
  // whole cluster starts when the cluster is empty. Returns a set whose pod fits on no node, or nullptr.
  const UnboundPodSet* limit_to_empty_nodes(UnboundPodSets& pod_sets);
  Placement place_when_empty(UnboundPodSets& pod_sets);
  // Places as many of the pods as fit now. The nodes do not change until take() is called.
  Placement place(const UnboundPodSets& pod_sets, const PlacementTerms& terms);
  // A faster place() for a workload that needs all its pods. If they do not all fit, the result may have no
  // parts, and its count of pods is only an upper bound.
  Placement place_all(const UnboundPodSets& pod_sets, const PlacementTerms& terms);
  // Places all the pods where kube-scheduler could make room by preempting pods of a lower priority.
  std::optional<Placement> place_by_preemption(const UnboundPodSets& pod_sets, PodPriority priority,
                                               std::optional<Time> end);
  void take(NodeCapacity& node, Allocation allocation);
  void take(const Placement& placement, std::optional<Time> end, std::int64_t priority);
  // kube-scheduler need not follow the placement, and may put more of the pods on one of its nodes, or on one
  // of the `permitted` reserved nodes. No reservation on such a node may count those pods' room as spare.
  void allow_for_other_placements(const UnboundPodSets& pod_sets, const Placement& placement,
                                  const Strings& permitted, std::optional<Time> end);

  [[nodiscard]] bool has_awaited_node(const UnboundPodSets& pod_sets) const;
  void reserve(const Placement& placement, const WorkloadRecord& reserved_for, std::optional<Time> until);
  // Closes the nodes to other workloads after a workload with a reservation has been released onto them.
  void reserve_until_bound(const Placement& placement, const WorkloadRecord& reserved_for);

 private:
  void place_on_unreserved(const UnboundPodSet& pod_set, bool is_only_set, Packing& packing);
  void place_on_reserved(const UnboundPodSets& pod_sets, const UnboundPodSet& pod_set,
                         const PlacementTerms& terms, Packing& packing);
  [[nodiscard]] Resources most_on(std::size_t node, const UnboundPodSets& pod_sets) const;
  NodeCapacity& mark_reserved(std::size_t node, const WorkloadRecord& reserved_for);
  template <typename Suits>
  SuitableNodes& add_suitable_nodes(const NodeDemands& demands, Suits suits);

  const PriorityClasses& priority_classes_;
  std::int64_t lowest_priority_ = std::numeric_limits<std::int64_t>::max();
  std::vector<const ClusterNode*> unusable_nodes_;
  std::map<std::pair<const SuitableNodes*, const Strings*>, SuitableNodes*> suitable_without_;
  std::vector<NodeCapacity> nodes_;
  std::unordered_map<std::string_view, std::size_t> by_name_;
  std::vector<std::size_t> reserved_nodes_;
  std::deque<SuitableNodes> suitable_nodes_;
  std::unordered_multimap<std::uint64_t, SuitableNodes*> suitable_by_hash_;
  std::unordered_map<std::shared_ptr<const NodeDemands>, SuitableNodes*> suitable_by_address_;
};

}  // namespace queuegate::schedule
