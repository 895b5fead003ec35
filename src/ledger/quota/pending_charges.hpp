#pragma once

#include "ownership/entries.hpp"

// When a reservation is the same as another, is confirmed, or is one too many.
namespace queuegate {

// Drops those that the newly seen version of the object settles.
void confirm_reservations(Entry& entry, const Facts& seen);

// False, with nothing changed, if a cap is reached.
bool add_reservation(const Entries& entries, Entry& entry, Reservation reservation);

std::string maker_of(const Claim& claim);

const Reservation* release_of(const Entry* entry, std::string_view resource_version);

}  // namespace queuegate
