#include "quota/pending_charges.hpp"

#include <algorithm>

#include "queuegate/base/text/concat.hpp"

namespace queuegate {
namespace {

// A controller whose create is refused after our webhook tries again at once under a new name, so its cap is
// low.
constexpr std::size_t most_per_controller = 8;
constexpr std::size_t most_per_name = 4;
constexpr std::size_t most_per_user = 5'000;
constexpr std::size_t most_in_all = 20'000;
constexpr std::string_view controller_prefix = "controller/";

// The bindings name every field, so that a new field does not compile until it is compared or left out here.
bool charged_alike(const PodSetRecord& first, const PodSetRecord& second) {
  const auto& [count, per_pod, flavors, demands, own_demands, shared, uncertain, phases] = first;
  return count == second.count && per_pod == second.per_pod && flavors == second.flavors &&
         phases == second.phases && (shared == second.shared || first.total() == second.total());
}

bool charged_alike(const WorkloadRecord& first, const WorkloadRecord& second) {
  const auto& [kind, ns, name, uid, resource_version, generation, queue, routed_from, user, groups,
               submitted_kind, labels, conditional_rules, owner_uid, pod_maker, pods, wall_time, cut_off,
               line_request, created, held_since, started, ended, state, failed, deleting, role, awaited,
               group_size, may_resume_while_held, is_deactivated, inherits_rules, has_grown, was_left_waiting,
               has_lost_job] = first;
  return queue == second.queue && routed_from == second.routed_from && user == second.user &&
         groups == second.groups && submitted_kind == second.submitted_kind && labels == second.labels &&
         conditional_rules == second.conditional_rules && inherits_rules == second.inherits_rules &&
         first.request().resources == second.request().resources &&
         first.request().dependencies == second.request().dependencies && wall_time == second.wall_time &&
         first.is_released() == second.is_released() &&
         std::ranges::equal(pods, second.pods, [](const PodSetRecord& one, const PodSetRecord& other) {
           return charged_alike(one, other);
         });
}

}  // namespace

void confirm_pending_charges(Entry& entry, const WorkloadRecord& seen) {
  std::erase_if(entry.pending_charges, [&](const PendingCharge& pending) {
    const WorkloadRecord& granted = *pending.record;
    if (granted.uid != seen.uid || !pending.is_grant()) {
      return false;
    }
    if (pending.replaces.empty() || seen.is_finished()) {
      return true;
    }
    // An update is stored on top of the version that it replaces, or not at all.
    const bool superseded = entry.stored && entry.stored->resource_version == pending.replaces;
    return seen.resource_version != pending.replaces &&
           (superseded || seen.generation > granted.generation ||
            (seen.generation == granted.generation && charged_alike(granted, seen)));
  });
}

bool add_pending_charge(const Entries& entries, Entry& entry, PendingCharge pending) {
  // Only one of several equal requests can be stored, so the newest pending charge stands for them all.
  const auto repeat = std::ranges::find_if(entry.pending_charges, [&](const PendingCharge& other) {
    return other.is_grant() && other.replaces == pending.replaces &&
           charged_alike(*other.record, *pending.record) &&
           (other.record->uid == pending.record->uid || entry.pending_charges.size() >= most_per_name);
  });
  if (repeat != entry.pending_charges.end()) {
    pending.purpose = repeat->purpose == PendingFor::release ? PendingFor::release : pending.purpose;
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

void settle_overdue_charges(Entry& entry, const std::optional<WorkloadRecord>& found, SteadyTime now) {
  constexpr Seconds next_look{2};
  const auto is_overdue = [now](const PendingCharge& pending) {
    return pending.is_grant() && pending.expires <= now;
  };
  // The ledger keeps no version of a finished object. The watch may still have to bring a finished object
  // whose create is pending, and the pending charge then tells the ledger to charge its run.
  const auto awaits_watch = [&](const PendingCharge& pending) {
    return found && (found->is_finished()
                         ? found->uid == pending.record->uid
                         : !entry.stored || entry.stored->resource_version != found->resource_version);
  };
  for (PendingCharge& pending : entry.pending_charges) {
    if (is_overdue(pending) && awaits_watch(pending)) {
      pending.expires = now + next_look;
    }
  }
  std::erase_if(entry.pending_charges, is_overdue);
}

std::string maker_of(const WorkloadRecord& record, std::string_view controller_uid) {
  return controller_uid.empty() ? concat({"user/", record.user})
                                : concat({controller_prefix, controller_uid});
}

const PendingCharge* release_of(const Entry* entry, std::string_view resource_version) {
  if (entry == nullptr) {
    return nullptr;
  }
  const auto found = std::ranges::find_if(entry->pending_charges, [&](const PendingCharge& pending) {
    return pending.purpose == PendingFor::release && pending.replaces == resource_version;
  });
  return found == entry->pending_charges.end() ? nullptr : &*found;
}

}  // namespace queuegate
