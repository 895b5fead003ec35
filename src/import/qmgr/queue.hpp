#pragma once

#include "qmgr/text.hpp"

namespace queuegate::importer {

// Adds the Queue, and the Flavor that its node features stand for. `server_waits` is whether a limit of
// the server can hold its workloads.
void import_qmgr_queue(const QmgrObject& queue, const QmgrConfig& site, bool server_waits, Draft& policy);

// A counter or a state, which `list` prints among the settings.
bool is_status(const Attribute& attribute);
bool has_waiting_limit(JsonView spec);

}  // namespace queuegate::importer
