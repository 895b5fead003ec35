#pragma once

#include <vector>

#include "queuegate/ledger/snapshot.hpp"

namespace queuegate::schedule {

// The workloads that wait in the line, in the order in which they get their turn: by their queue's priority,
// then by arrival. Nothing else in the module knows the order.
std::vector<RecordPtr> order_of_line(const LedgerSnapshot& snapshot);

}  // namespace queuegate::schedule
