#pragma once

#include "requests/update.hpp"

namespace queuegate {

// What no update may do, whatever the policy: change the stamps, leave the line, leave the queue or the
// flavor after the start, or slip a pod out from under the workload that is charged for it.
Findings forbidden_changes(const Update& update, bool grows);

// A person's object names, as its controller, a workload that it could be mistaken for a child of.
Findings check_owner_reference(const Ledger& ledger, JsonView object);

}  // namespace queuegate
