#pragma once

#include <string>
#include <unordered_map>

#include "queuegate/decide/decide.hpp"
#include "queuegate/ledger/ledger.hpp"
#include "queuegate/schedule/nodes/node_table.hpp"
#include "queuegate/schedule/plan.hpp"

namespace queuegate::schedule {

// How long released pods that have room, but stay unbound, count against that room.
inline constexpr Seconds binding_timeout{30};

// By uid: why a release did not go through. Such a workload is passed over, and blocks nobody.
using FailedReleases = std::unordered_map<std::string, std::string>;

bool is_in_line(const WorkloadRecord& record);
// Whether any queue has waitForNodes, so that a NodeTable is needed.
bool needs_nodes(const Policy& policy);

// Which held workloads start at the snapshot's time, and what is kept for those that don't. Pure.
Plan plan_releases(const LedgerSnapshot& snapshot, const NodeTable& table, const NodePlan& earlier = {},
                   const FailedReleases& failed = {});

// Turns `allow` into `hold`, with a warning, for a workload that joins the line and whose limit has room, but
// not beside a reservation.
void warn_of_reservation(const Policy& policy, const Plan& plan, Time now, Decision& decision);

}  // namespace queuegate::schedule
