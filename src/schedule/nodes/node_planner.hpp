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

namespace queuegate::schedule {

// How one held workload stands with the nodes.
struct NodeFit {
  UnboundPodSets pod_sets;
  Placement placement;
  std::optional<Obstacle> obstacle;
};

// The nodes' part in a pass: first what released workloads have or are about to get, then the held ones
// in their order.
class NodePlanner {
 public:
  NodePlanner(const LedgerSnapshot& snapshot, const NodeTable& table, const NodePlan& previous);

  // Only whether the empty nodes could hold it.
  NodeFit fit_ever(const WorkloadRecord& held);
  NodeFit fit(const WorkloadRecord& held);
  void release(const WorkloadRecord& held, const Placement& placement);

  // The nodes to keep for a workload, unless some that it could use are kept for one ahead of it.
  std::optional<NodeForecast> choose(const WorkloadRecord& held, UnboundPodSets pod_sets);
  [[nodiscard]] bool is_free(const Placement& placement);
  Strings reserve(const WorkloadRecord& held, const NodeForecast& forecast);

  // Counts a released workload that is not in the snapshot and has no pods yet.
  void add_started(const WorkloadRecord& record);

  // A plan without the pending bindings.
  [[nodiscard]] NodePlan capacity_so_far() const;
  NodePlan finish();
  [[nodiscard]] std::optional<Time> wake_at() const { return wake_at_; }

  // After finish(), in the order of the line: each one takes the room that it is foreseen to get. The work
  // is bounded, so on a large cluster only the head of the line has an answer.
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
  void promise(const WorkloadRecord& record, const Placement& placement);

  const LedgerSnapshot& snapshot_;
  const NodePlan& previous_;
  bool complete_;
  NodeCapacities capacities_;
  NodePlan plan_;
  std::unordered_set<std::string_view> had_reservation_;
  // By workload uid: the nodes on which it has room in this pass.
  std::unordered_map<std::string, std::vector<std::size_t>> promised_nodes_;
  std::optional<Time> wake_at_;
  std::size_t nodes_examined_ = 0;
};

}  // namespace queuegate::schedule
