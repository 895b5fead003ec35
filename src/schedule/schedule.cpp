#include "queuegate/schedule/schedule.hpp"

#include <algorithm>

#include "pass.hpp"

namespace queuegate::schedule {

bool is_in_line(const WorkloadRecord& record) {
  return record.state == WorkloadState::held && !record.deleting;
}

Time arrival_of(const WorkloadRecord& record) { return record.held_since.value_or(record.created); }

bool needs_nodes(const Policy& policy) {
  return std::ranges::any_of(all_queues(policy), &Queue::wait_for_nodes);
}

Plan plan_releases(const LedgerSnapshot& snapshot, const NodeTable& table, const NodePlan& earlier,
                   const FailedReleases& failed) {
  return Pass(snapshot, table, earlier, failed).finish();
}

struct OpenPass::Impl {
  LedgerSnapshot snapshot;
  NodeTable table;
  NodePlan earlier;
  FailedReleases failed;
  Pass pass{snapshot, table, earlier, failed};
};

OpenPass::OpenPass(LedgerSnapshot snapshot, NodeTable table, NodePlan earlier)
    : impl_(std::make_unique<Impl>(std::move(snapshot), std::move(table), std::move(earlier))) {}

OpenPass::~OpenPass() = default;

RecordPtr OpenPass::add(const RecordPtr& arrival) {
  if (arrival->is_released()) {
    impl_->pass.add_started(*arrival);
  }
  return is_in_line(*arrival) ? impl_->pass.consider(arrival) : nullptr;
}

Plan OpenPass::capacity_so_far() const { return impl_->pass.capacity_so_far(); }

}  // namespace queuegate::schedule
