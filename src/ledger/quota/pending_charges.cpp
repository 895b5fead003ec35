#include "quota/pending_charges.hpp"

#include <algorithm>

namespace queuegate {
namespace {

// A controller that is refused after us tries again at once under a new name, so its cap is low.
constexpr std::size_t most_per_controller = 8;
constexpr std::size_t most_per_name = 4;
constexpr std::size_t most_per_user = 5'000;
constexpr std::size_t most_in_all = 20'000;
constexpr std::string_view controller_prefix = "controller/";

bool charged_alike(const Facts& first, const Facts& second) {
  const auto alike = [](const PodGroup& one, const PodGroup& other) {
    return one.count == other.count && one.per_pod == other.per_pod && one.flavors == other.flavors;
  };
  return first.queue == second.queue && first.routed_from == second.routed_from &&
         first.user == second.user && first.groups == second.groups && first.labels == second.labels &&
         first.conditional_rules == second.conditional_rules && first.wall_time == second.wall_time &&
         first.released == second.released && std::ranges::equal(first.pods, second.pods, alike);
}

}  // namespace

void confirm_reservations(Entry& entry, const Facts& seen) {
  std::erase_if(entry.reservations, [&](const Reservation& reservation) {
    const Facts& claimed = *reservation.facts;
    if (claimed.uid != seen.uid) {
      return false;
    }
    if (reservation.replaces.empty() || seen.finished) {
      return true;
    }
    // An update is stored on top of its own version or not at all.
    const bool superseded = entry.stored && entry.stored->resource_version == reservation.replaces;
    return seen.resource_version != reservation.replaces &&
           (superseded || seen.generation > claimed.generation ||
            (seen.generation == claimed.generation && charged_alike(claimed, seen)));
  });
}

bool add_reservation(const Entries& entries, Entry& entry, Reservation reservation) {
  // Only one of the repeats can be stored, so the newest stands for the equal ones too.
  const auto repeat = std::ranges::find_if(entry.reservations, [&](const Reservation& other) {
    return other.replaces == reservation.replaces && charged_alike(*other.facts, *reservation.facts) &&
           (other.facts->uid == reservation.facts->uid || entry.reservations.size() >= most_per_name);
  });
  if (repeat != entry.reservations.end()) {
    reservation.is_release = reservation.is_release || repeat->is_release;
    *repeat = std::move(reservation);
    return true;
  }
  const std::size_t most =
      reservation.maker.starts_with(controller_prefix) ? most_per_controller : most_per_user;
  if (entry.reservations.size() >= 2 * most_per_name || entries.reservations_of(reservation.maker) >= most ||
      entries.counts().reservations >= most_in_all) {
    return false;
  }
  entry.reservations.push_back(std::move(reservation));
  return true;
}

std::string maker_of(const Claim& claim) {
  return claim.maker_uid.empty() ? "user/" + claim.facts.user.str()
                                 : std::string(controller_prefix) + claim.maker_uid;
}

const Reservation* release_of(const Entry* entry, std::string_view resource_version) {
  if (entry == nullptr) {
    return nullptr;
  }
  const auto found = std::ranges::find_if(entry->reservations, [&](const Reservation& reservation) {
    return reservation.is_release && reservation.replaces == resource_version;
  });
  return found == entry->reservations.end() ? nullptr : &*found;
}

}  // namespace queuegate
