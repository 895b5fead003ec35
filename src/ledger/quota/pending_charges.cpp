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

bool charged_alike(const WorkloadRecord& first, const WorkloadRecord& second) {
  const auto alike = [](const PodSetRecord& one, const PodSetRecord& other) {
    return one.count == other.count && one.per_pod == other.per_pod && one.flavors == other.flavors;
  };
  return first.queue == second.queue && first.routed_from == second.routed_from &&
         first.user == second.user && first.groups == second.groups && first.labels == second.labels &&
         first.conditional_rules == second.conditional_rules && first.wall_time == second.wall_time &&
         first.released == second.released && std::ranges::equal(first.pods, second.pods, alike);
}

}  // namespace

void confirm_pending_charges(Entry& entry, const WorkloadRecord& seen) {
  std::erase_if(entry.pending_charges, [&](const PendingCharge& pending) {
    const WorkloadRecord& claimed = *pending.record;
    if (claimed.uid != seen.uid) {
      return false;
    }
    if (pending.replaces.empty() || seen.finished) {
      return true;
    }
    // An update is stored on top of its own version or not at all.
    const bool superseded = entry.stored && entry.stored->resource_version == pending.replaces;
    return seen.resource_version != pending.replaces &&
           (superseded || seen.generation > claimed.generation ||
            (seen.generation == claimed.generation && charged_alike(claimed, seen)));
  });
}

bool add_pending_charge(const Entries& entries, Entry& entry, PendingCharge pending) {
  // Only one of the repeats can be stored, so the newest stands for the equal ones too.
  const auto repeat = std::ranges::find_if(entry.pending_charges, [&](const PendingCharge& other) {
    return other.replaces == pending.replaces && charged_alike(*other.record, *pending.record) &&
           (other.record->uid == pending.record->uid || entry.pending_charges.size() >= most_per_name);
  });
  if (repeat != entry.pending_charges.end()) {
    pending.is_release = pending.is_release || repeat->is_release;
    *repeat = std::move(pending);
    return true;
  }
  const std::size_t most = pending.maker.starts_with(controller_prefix) ? most_per_controller : most_per_user;
  if (entry.pending_charges.size() >= 2 * most_per_name ||
      entries.pending_charges_of(pending.maker) >= most || entries.counts().pending_charges >= most_in_all) {
    return false;
  }
  entry.pending_charges.push_back(std::move(pending));
  return true;
}

std::string maker_of(const ChargeRequest& request) {
  return request.maker_uid.empty() ? "user/" + request.record.user.str()
                                   : std::string(controller_prefix) + request.maker_uid;
}

const PendingCharge* release_of(const Entry* entry, std::string_view resource_version) {
  if (entry == nullptr) {
    return nullptr;
  }
  const auto found = std::ranges::find_if(entry->pending_charges, [&](const PendingCharge& pending) {
    return pending.is_release && pending.replaces == resource_version;
  });
  return found == entry->pending_charges.end() ? nullptr : &*found;
}

}  // namespace queuegate
