#pragma once

#include <map>

#include "budgets/budget_capacities.hpp"
#include "candidate.hpp"
#include "limits/limit_capacities.hpp"
#include "nodes/node_planner.hpp"
#include "queuegate/schedule/schedule.hpp"

namespace queuegate::schedule {

// One walk down the line. Each workload in turn takes the capacity that it needs and is released, or waits.
//
// A workload that has waited for its queue's `reserveAfter` gets a backfill reservation, as in Slurm: the
// pass works out when the running workloads will have freed enough for it, and later workloads may start only
// if they end by then or use what it will not need. For example, under a limit of 8 GPUs, A holds 6 until
// 10:00, and B needs 7. B's reservation is for 10:00, and leaves 1 GPU spare. C, with 2 GPUs, starts if it
// ends by 10:00. D, with 1 GPU, starts however long it runs.
class Pass {
 public:
  // Walks the snapshot's line. The arguments must outlive the pass.
  Pass(const LedgerSnapshot& snapshot, const NodeTable& table, const NodePlan& earlier,
       const FailedReleases& failed);

  // Gives the held workload the next turn. Returns its release, or null if it waits.
  RecordPtr consider(const RecordPtr& held);
  // Counts a workload that is not in the snapshot and has started without passing through the line.
  void add_started(const WorkloadRecord& record) { nodes_.add_started(record); }

  // Only the capacity that is reserved, or promised on the nodes.
  [[nodiscard]] Plan capacity_so_far() const;
  Plan finish();

 private:
  void examine(Candidate& candidate);
  Candidate on_best_flavor(Candidate own);
  RecordPtr release(const Candidate& candidate);
  RecordPtr wait(Candidate& candidate);
  bool is_overdue(const Candidate& candidate);
  std::optional<Time> estimate(const Candidate& candidate);
  bool reserve(const Candidate& candidate, const std::optional<NodeForecast>& nodes);

  const Policy& policy_;
  Time now_;
  const FailedReleases& failed_;
  bool ignores_nodes_;
  LimitCapacities limits_;
  BudgetCapacities budgets_;
  NodePlanner nodes_;
  Plan plan_;
  // How many workloads of each queue have been told to wait.
  std::map<std::pair<const Queue*, std::string>, std::size_t> places_;
  // By index in the plan's `waiting`.
  std::vector<std::pair<std::size_t, UnboundPodSets>> waiting_for_nodes_;
};

}  // namespace queuegate::schedule
