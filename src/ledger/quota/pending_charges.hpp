#pragma once

#include "ownership/entries.hpp"

// When a reservation is the same as another, is confirmed, or is one too many.
namespace queuegate {

// Drops those that the newly seen version of the object settles.
void confirm_pending_charges(Entry& entry, const WorkloadRecord& seen);

// False, with nothing changed, if a cap is reached.
bool add_pending_charge(const Entries& entries, Entry& entry, PendingCharge pending);

std::string maker_of(const ChargeRequest& request);

const PendingCharge* release_of(const Entry* entry, std::string_view resource_version);

}  // namespace queuegate
