#pragma once

#include <optional>
#include <string>
#include <vector>

#include "queuegate/ledger/workload_record.hpp"
#include "queuegate/policy/model/policy.hpp"
#include "queuegate/workload/cluster_state.hpp"

namespace queuegate {

// As WorkloadRecord::kind has it.
std::string ledger_kind(const Kind& kind);

// What the ledger keeps of a stored workload or link. Nothing if it belongs to no queue, in which case
// the ledger should forget it.
std::optional<WorkloadRecord> record_of(const Policy& policy, const ClusterState& cluster, const Kind& kind,
                                        JsonView object);

// A held workload as it would be on each other flavor that suits it, in the queue's order. Empty unless
// a release may move it.
std::vector<WorkloadRecord> other_flavors(const Policy& policy, const WorkloadRecord& held);

}  // namespace queuegate
