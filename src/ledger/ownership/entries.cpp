#include "ownership/entries.hpp"

#include <algorithm>

namespace queuegate {
namespace {

// A workload whose create is pending owns its pods too, because their watch may be ahead of the workload's.
template <typename Visit>
void for_each_possible_owner(const Entry& entry, Visit visit) {
  const auto consider = [&visit](const RecordPtr& record) {
    if (record && record->kind != "Pod" && !record->uid.empty()) {
      visit(record);
    }
  };
  consider(entry.stored);
  for (const PendingCharge& pending : entry.pending_charges) {
    if (pending.replaces.empty()) {
      consider(pending.record);
    }
  }
}

std::vector<RecordPtr> possible_owners(const Entry& entry) {
  std::vector<RecordPtr> owners;
  for_each_possible_owner(entry, [&owners](const RecordPtr& owner) { owners.push_back(owner); });
  return owners;
}

bool is_gated_child(const WorkloadRecord& record) {
  return !record.owner_uid.empty() && !record.is_released() && record.kind == "Pod";
}

}  // namespace

const Entry* Entries::find(const std::string& key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? nullptr : &found->second;
}

void Entries::edit(const std::string& key, const std::function<void(Entry&)>& change) {
  Entry& entry = entries_[key];
  const std::vector<RecordPtr> before = possible_owners(entry);
  const bool was_covered = entry.covered;
  accounts_.post(entry, -1);
  const std::string old_ancestor = add_to_ancestors(entry, -1);
  index(entry, -1);
  change(entry);
  entry.covered = is_covered(entry);
  add_descendants(entry);
  index(entry, 1);
  const std::string new_ancestor = add_to_ancestors(entry, 1);
  accounts_.post(entry, 1);

  // Only a change of owners walks the children, so that a large Job's status updates stay cheap.
  const std::vector<RecordPtr> after = possible_owners(entry);
  const bool same = was_covered == entry.covered &&
                    std::ranges::equal(before, after, {}, &WorkloadRecord::uid, &WorkloadRecord::uid);
  if (!entry.stored && entry.pending_charges.empty()) {
    entries_.erase(key);
  }
  if (!same) {
    for (const auto* owners : {&before, &after}) {
      std::ranges::for_each(*owners, [this](const RecordPtr& owner) { refresh_children(owner->uid); });
    }
  }
  refresh_owner(old_ancestor);
  if (new_ancestor != old_ancestor) {
    refresh_owner(new_ancestor);
  }
}

void Entries::index(Entry& entry, int sign) {
  for_each_possible_owner(entry, [&](const RecordPtr& owner) {
    owners_.erase(owner->uid);
    if (sign > 0) {
      owners_.emplace(owner->uid, &entry);
    }
  });
  index_as_child(entry, sign);
  with_grants_.erase(&entry);
  for (const PendingCharge& pending : entry.pending_charges) {
    if (!pending.is_grant()) {
      continue;
    }
    if ((pending_by_maker_[pending.maker] += sign) == 0) {
      pending_by_maker_.erase(pending.maker);
    }
    counts_.pending_charges += sign;
    if (sign > 0) {
      with_grants_.insert(&entry);
    }
  }
  counts_.objects += entry.stored ? sign : 0;
  counts_.held += entry.stored && (entry.stored->held_since || is_gated_child(*entry.stored)) ? sign : 0;
}

void Entries::index_as_child(Entry& entry, int sign) {
  const RecordPtr& child = entry.as_child();
  if (!child || child->owner_uid.empty()) {
    return;
  }
  ByOwner& by_owner = child->role == RecordRole::kueue_workload ? kueue_workloads_ : children_;
  auto& siblings = by_owner[child->owner_uid];
  if (sign > 0) {
    siblings.insert(&entry);
  } else if (siblings.erase(&entry); siblings.empty()) {
    by_owner.erase(child->owner_uid);
  }
  if (sign > 0 && entry.stored && is_gated_child(*entry.stored)) {
    gated_pods_.insert(&entry);
  } else {
    gated_pods_.erase(&entry);
  }
}

Entry* Entries::covering(const std::string& uid) const {
  const auto found = owners_.find(uid);
  if (found == owners_.end()) {
    return nullptr;
  }
  Entry& owner = *found->second;
  const RecordPtr version = owner.version_of(uid);
  return version && !version->is_charged() && !owner.covered ? nullptr : &owner;
}

bool Entries::is_covered(const Entry& entry) const {
  const RecordPtr& child = entry.as_child();
  const Entry* owner = child ? covering(child->owner_uid) : nullptr;
  if (owner == nullptr) {
    return false;
  }
  // Objects that name each other as owners must not all be covered.
  for (const Entry* above = owner; above != nullptr;) {
    if (above == &entry || (above->as_child() && above->as_child()->owner_uid == child->uid)) {
      return false;
    }
    above = above->covered ? covering(above->as_child()->owner_uid) : nullptr;
  }
  // A pod that is older than its owner was adopted, and is not what the owner is charged for.
  return !owner->stored || owner->stored->uid != child->owner_uid || child->group_size > 0 ||
         owner->stored->created <= child->created || child != entry.stored;
}

std::string Entries::charged_uid(const std::string& uid) const {
  const std::string* charged = &uid;
  const Entry* entry = covering(uid);
  for (; entry != nullptr && entry->covered; entry = covering(*charged)) {
    charged = &entry->as_child()->owner_uid;
  }
  return entry == nullptr ? "" : *charged;
}

void Entries::refresh_children(const std::string& uid) {
  std::string ancestor;
  const auto refresh = [&](Entry* child) {
    if (const bool covered = is_covered(*child); covered != child->covered) {
      accounts_.post(*child, -1);
      const std::string old_ancestor = add_to_ancestors(*child, -1);
      child->covered = covered;
      add_descendants(*child);
      ancestor = covered ? add_to_ancestors(*child, 1) : old_ancestor;
      accounts_.post(*child, 1);
      refresh_children(child->as_child()->uid);
    }
  };
  for (const ByOwner* by_owner : {&children_, &kueue_workloads_}) {
    if (const auto children = by_owner->find(uid); children != by_owner->end()) {
      std::ranges::for_each(children->second, refresh);
    }
  }
  refresh_owner(ancestor);
}

const std::unordered_set<Entry*>& Entries::children_of(const std::string& uid) const {
  static const std::unordered_set<Entry*> none;
  const auto found = children_.find(uid);
  return found == children_.end() ? none : found->second;
}

const RealPods& Entries::pods_of(const std::string& uid) const {
  static const RealPods none;
  const auto found = real_pods_.find(uid);
  return found == real_pods_.end() ? none : found->second;
}

std::string Entries::add_to_ancestors(const Entry& entry, int sign) {
  if (!entry.covered) {
    return {};
  }
  const WorkloadRecord& record = *entry.as_child();
  const RealPods& pods =
      record.kind == "Pod" && record.is_released() ? record.pods.items() : pods_of(record.uid);
  for (const Entry* child = &entry;;) {
    const std::string& uid = child->as_child()->owner_uid;
    const auto total = real_pods_.try_emplace(uid).first;
    add_pods(total->second, pods, sign);
    if (total->second.empty()) {
      real_pods_.erase(total);
    }
    const auto owner = owners_.find(uid);
    if (owner == owners_.end() || !owner->second->covered || owner->second->as_child()->uid != uid) {
      return uid;
    }
    child = owner->second;
  }
}

void Entries::add_descendants(Entry& entry) const {
  entry.with_descendants = entry.stored && !entry.covered ? with_descendants(*entry.stored) : nullptr;
  for (PendingCharge& pending : entry.pending_charges) {
    // Once a workload is gone, the charge for its unseen pods must count its real pods too.
    const bool counts_real_pods = pending.is_grant() || !entry.stored;
    pending.with_descendants =
        counts_real_pods && !entry.covered ? with_descendants(*pending.record) : nullptr;
  }
}

void Entries::refresh_owner(const std::string& uid) {
  Entry* owner = uid.empty() ? nullptr : covering(uid);
  // Most changes of a pod leave its owner's charge as it is, and posting is the dear part.
  if (owner == nullptr ||
      (owner->pending_charges.empty() && !owner->with_descendants && !with_descendants(*owner->stored))) {
    return;
  }
  accounts_.post(*owner, -1);
  add_descendants(*owner);
  accounts_.post(*owner, 1);
}

std::size_t Entries::pending_charges_of(const std::string& maker) const {
  const auto found = pending_by_maker_.find(maker);
  return found == pending_by_maker_.end() ? 0 : found->second;
}

RecordPtr Entries::keep(WorkloadRecord record) {
  for (PodSetRecord& group : record.pods.edit()) {
    group.per_pod = recent_requests_.share(std::move(group.per_pod));
    group.demands = recent_demands_.share(std::move(group.demands));
    if (group.own_demands) {
      group.own_demands = recent_demands_.share(std::move(group.own_demands));
    }
  }
  record.pods = recent_pods_.share(std::move(record.pods));
  return std::make_shared<const WorkloadRecord>(std::move(record));
}

}  // namespace queuegate
