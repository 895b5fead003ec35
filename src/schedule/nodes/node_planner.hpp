#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "nodes/node_capacities.hpp"
#include "nodes/soonest_nodes.hpp"
#include "obstacle.hpp"
#include "queuegate/ledger/ledger.hpp"

// Decides whether held workloads have capacity on real nodes, and reserves nodes for those that have waited
// too long.
//
// queuegate never binds a pod. It only chooses when to release a workload, and kube-scheduler then places the
// pods. If every workload were released as soon as it fits, a stream of small workloads would take each piece
// of capacity that a large workload needs, and the large workload would never start. So, as in Slurm's
// backfill, a workload that has waited for its queue's reserveAfter gets a reservation on the nodes that will
// hold it soonest. A reservation has a start time (`until`) and an amount that the workload will not need
// (`spare`). A workload that is later in the line may use a reserved node only if it ends by the start time,
// or fits in the spare amount.
//
// For example, the only node has 128Gi. Job A runs there with 64Gi, and its wall time ends at 14:00. It is
// 12:00, and the line is:
//
// - B needs 100Gi. It waits, and reserves the node from 14:00, when A ends. 128 - 100 = 28Gi are spare.
// - C needs 40Gi for 3h. It fits now, but waits, because it would still run at 14:00 and needs more than
// 28Gi.
// - D needs 40Gi for 1h. It starts, because it ends by 14:00.
// - E needs 20Gi, and has no wall time. It starts, because it fits beside B. 8Gi are now spare.
//
// Every pass computes the reservations anew, in the order of the line. The previous pass's NodePlan is used
// for three things:
// - A workload keeps the nodes that it had, unless other nodes are clearly better (soonest_nodes.cpp).
// - kube-scheduler knows nothing of reservations, so a new pod that may not use a reserved node gets a node
//   affinity against that node (NodeCache::nodes_to_avoid). A pass must expect the pod to have that affinity.
// - A released workload has no bound pods for a while. Its capacity stays promised to it, and its nodes stay
//   reserved, until the pods are bound or binding_timeout has passed (pending_bindings.cpp).
namespace queuegate::schedule {

// Where a held workload's pods would go, or why they do not fit.
struct NodeFit {
  UnboundPodSets pod_sets;
  Placement placement;
  std::optional<Obstacle> obstacle;
  // The nodes that a Reservation keeps from the workload, or null.
  std::shared_ptr<const Strings> closed_nodes;
};

// The nodes' part in one pass. The constructor takes out the capacity that released workloads use or are
// about to use. The caller then passes in the held workloads, in the order of the line.
class NodePlanner {
 public:
  NodePlanner(const LedgerSnapshot& snapshot, const NodeTable& table, const NodePlan& previous);

  // Tests only whether the empty nodes could hold the workload. The result has no placement.
  NodeFit fit_ever(const WorkloadRecord& held);
  // Takes the nodes out of a fit that has no obstacle. False if the other nodes could never hold the
  // workload.
  bool close_nodes(NodeFit& fit, std::shared_ptr<const Strings> closed);
  // Gives a fit that has no obstacle its placement, or else the obstacle.
  void place(const WorkloadRecord& held, NodeFit& fit);
  void release(const WorkloadRecord& held, const NodeFit& fit);

  // Picks the nodes to reserve for a workload. nullopt: a workload that is ahead in the line awaits nodes
  // that this workload could use.
  std::optional<NodeForecast> choose(const WorkloadRecord& held, UnboundPodSets pod_sets);
  // Whether the placement fits now, even if it takes reserved capacity.
  [[nodiscard]] bool is_free(const Placement& placement);
  // Returns the names of the nodes.
  Strings reserve(const WorkloadRecord& held, const NodeForecast& forecast);

  // Counts a released workload that is not in the snapshot and has no pods yet.
  void add_started(const WorkloadRecord& record);

  // A plan without the pending bindings.
  [[nodiscard]] NodePlan capacity_so_far() const;
  // What this pass has promised, as if those pods were bound. One pod stands for all of a workload on a node.
  [[nodiscard]] const std::vector<ClusterPod>& promised_pods() const { return promised_pods_; }
  NodePlan finish();
  [[nodiscard]] std::optional<Time> wake_at() const { return wake_at_; }

  // Call this after finish(), in the order of the line, because each workload takes the capacity that it is
  // forecast to get. The work is bounded, so on a large cluster only the head of the line gets an estimate.
  std::optional<Time> estimate_start(const WorkloadRecord& held, const UnboundPodSets& pod_sets);

 private:
  struct Released {
    const WorkloadRecord* record = nullptr;
    std::vector<const ClusterPod*> bound;
    std::vector<const ClusterPod*> unbound;
  };

  std::vector<Released> add_pods(const NodeTable& table);
  void add_bound_pod(const ClusterPod& pod, const WorkloadRecord* workload);
  PendingBinding& binding_of(const Released& released);
  UnboundPodSets unbound_pod_sets(const Released& released, bool was_fully_bound);
  void place_unbound_pods(const Released& released);
  bool reserve_for_unschedulable(const Released& released, const UnboundPodSets& pod_sets);
  [[nodiscard]] std::map<std::string, ReservedNode, std::less<>> reserved_nodes() const;
  UnboundPodSets pod_sets_of(const WorkloadRecord& record);
  void promise(const WorkloadRecord& record, const UnboundPodSets& pod_sets, const Placement& placement);

  const LedgerSnapshot& snapshot_;
  const NodePlan& previous_;
  const PriorityClasses& priority_classes_;
  bool complete_;
  NodeCapacities capacities_;
  NodePlan plan_;
  // The uids of the workloads for which the previous pass reserved nodes.
  std::unordered_set<std::string_view> had_reservation_;
  // For each workload's uid, the nodes on which this pass promised capacity to the workload.
  std::unordered_map<std::string, std::vector<std::size_t>> promised_nodes_;
  std::vector<ClusterPod> promised_pods_;
  std::optional<Time> wake_at_;
  std::size_t nodes_examined_ = 0;
};

}  // namespace queuegate::schedule
