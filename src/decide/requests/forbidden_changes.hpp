#pragma once

#include "requests/update.hpp"

namespace queuegate {

// What no update may do, whatever the policy: change the stamps, leave the line, leave the queue, the flavor
// or a limit after the start, or take a pod away from the workload that is charged for it.
Findings forbidden_changes(const Update& update, const WorkloadRecord& before, const WorkloadRecord& after,
                           bool grows);

// Refuses a person's object that names a charged workload as its controller, and so would pass for its child.
Findings check_owner_reference(const LedgerReader& ledger, JsonView object);

}  // namespace queuegate
