#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>

#include "budgets/budget_capacities.hpp"
#include "candidate.hpp"
#include "limits/limit_capacities.hpp"
#include "nodes/node_planner.hpp"
#include "order/places.hpp"
#include "queuegate/schedule/schedule.hpp"

namespace queuegate::schedule {

struct PassInputs {
  const LedgerSnapshot& snapshot;
  const NodeTable& table;
  const Plan& earlier;
  const FailedReleases& failed;
};

// One walk down the line. Each workload in turn takes the capacity that it needs and is released, or waits.
//
// A workload that has waited for its queue's `reserveAfter` gets a backfill reservation, as in Slurm: the
// pass works out when the running workloads will have freed enough for it, and later workloads may start only
// if they end by then or use what it will not need. For example, under a limit of 8 GPUs, A holds 6 until
// 10:00, and B needs 7. B's reservation is for 10:00, and leaves 1 GPU spare. C, with 2 GPUs, starts if it
// ends by 10:00. D, with 1 GPU, starts however long it runs.
class Pass {
 public:
  // What the plan says of a waiting workload besides its reason.
  enum class Detail : std::uint8_t {
    none,
    places,
    // Each account and each set of nodes is played forward by itself, with no overtaking.
    rough_estimates,
  };

  // Walks the snapshot's line. What the arguments refer to must outlive the pass.
  Pass(const PassInputs& inputs, BudgetCapacities& budgets, Detail detail);

  // Gives the held workload the next turn. Returns its release, or null if it waits.
  RecordPtr consider(const RecordPtr& held);
  // Counts a workload that is not in the snapshot and has started without passing through the line.
  void add_started(const WorkloadRecord& record) { nodes_.add_started(record); }

  // Only the capacity that is reserved, or promised on the nodes.
  [[nodiscard]] Plan capacity_so_far() const;
  [[nodiscard]] const std::vector<ClusterPod>& promised_pods() const { return nodes_.promised_pods(); }
  Plan finish();

 private:
  std::vector<bool> release_into_kept_resources();
  void open_at(std::optional<Time> time);
  [[nodiscard]] Entrant entrant_of(const Candidate& candidate) const;
  Candidate candidate_for(const RecordPtr& held);
  void examine(Candidate& candidate);
  void keep_out(Candidate& candidate, const Conflict& conflict);
  void examine_nodes(Candidate& candidate, const std::vector<Conflict>& avoided);
  Candidate on_best_flavor(Candidate own);
  RecordPtr release(const Candidate& candidate);
  RecordPtr wait(Candidate& candidate);
  bool is_first_to_await(const Obstacle& obstacle, const SuitableNodes* nodes);
  bool is_overdue(const Candidate& candidate);
  std::optional<Time> estimate(const Candidate& candidate);
  const BackfillReservation* reservation_to_renew(const Candidate& candidate);
  bool reserve(const Candidate& candidate, const BackfillReservation* earlier,
               std::optional<NodeForecast> nodes, bool is_first);

  const LedgerSnapshot& snapshot_;
  const Policy& policy_;
  Time now_;
  const FailedReleases& failed_;
  bool ignores_nodes_;
  Detail detail_;
  LimitCapacities limits_;
  BudgetCapacities& budgets_;
  NodePlanner nodes_;
  Plan plan_;
  Order order_;
  // By uid.
  std::unordered_map<std::string_view, const BackfillReservation*> earlier_reservations_;
  // Null if no Reservation acts.
  std::shared_ptr<Calendar> calendar_;
  // By the reservations that close them.
  std::map<std::vector<std::size_t>, std::shared_ptr<const Strings>> closed_nodes_;
  // What earlier workloads wait for: the topics of their reasons, and their nodes. Only with fair share.
  std::unordered_set<std::string> awaited_topics_;
  std::unordered_set<const SuitableNodes*> awaited_nodes_;
  // With Detail::places, the waiting workloads are here and not in the plan. The index is that of the turn.
  std::vector<std::optional<LeftWaiting>> left_;
  std::size_t turn_ = 0;
  // By index in the plan's `waiting`.
  std::vector<std::pair<std::size_t, UnboundPodSets>> waiting_for_nodes_;
};

}  // namespace queuegate::schedule
