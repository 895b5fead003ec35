#pragma once

#include <cstddef>
#include <vector>

#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/offline/check.hpp"
#include "queuegate/schedule/nodes/node_cache.hpp"

namespace queuegate::offline {

// The policy's documents, after those of the state that are Kueue's, so that the policy's own win.
Documents with_kueue_objects(const Documents& policy, const std::vector<Document>& state);

// A cluster as a dump shows it, at one moment.
class OfflineCluster {
 public:
  // `objects` are the policy's documents and the state's. Throws Failure for a damaged spend checkpoint.
  OfflineCluster(PolicyPtr policy, const std::vector<Document>& objects, Time now);

  // Safe on many threads at once, while nothing is being charged.
  [[nodiscard]] Result check(const Submitter& submitter, const Document& document) const;
  // As if the workload had been created. One that was refused is not charged.
  void charge(const Result& result);
  // Takes what these stored workloads have cost since their start out of the spend, at this policy's prices.
  void refund(const std::vector<Document>& workloads);

 private:
  [[nodiscard]] std::optional<WorkloadRecord> record_in(const Document& document) const;
  void restore_spend(const std::vector<Document>& objects);
  void name_if_nameless(WorkloadRecord& record);
  void plan_nodes();

  PolicyPtr policy_;
  ManualClock clock_;
  ClusterState cluster_;
  Ledger ledger_;
  schedule::NodeCache nodes_;
  schedule::NodePlan node_plan_;
  bool judges_nodes_ = false;
  std::size_t names_made_ = 0;
};

}  // namespace queuegate::offline
