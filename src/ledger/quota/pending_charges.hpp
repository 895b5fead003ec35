#pragma once

#include "ownership/entries.hpp"

// The life of a pending charge: when it repeats another, is one too many, is confirmed, or lapses.
namespace queuegate {

// Drops the pending charges that the newly seen version of the object settles.
void confirm_pending_charges(Entry& entry, const WorkloadRecord& seen);

// False, with nothing changed, if a cap is reached.
bool add_pending_charge(const Entries& entries, Entry& entry, PendingCharge pending);

// See Ledger::settle.
void settle_overdue_charges(Entry& entry, const std::optional<WorkloadRecord>& found, SteadyTime now);
std::string maker_of(const WorkloadRecord& record, std::string_view controller_uid);

const PendingCharge* release_of(const Entry* entry, std::string_view resource_version);

}  // namespace queuegate
