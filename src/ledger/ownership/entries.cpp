#include "ownership/entries.hpp"

#include <algorithm>

namespace queuegate {
namespace {

// A workload whose create is pending owns its pods too, because their watch may be ahead of the workload's.
std::vector<RecordPtr> possible_owners(const Entry& entry) {
  std::vector<RecordPtr> owners;
  const auto add = [&owners](const RecordPtr& record) {
    if (record && record->kind != "Pod" && !record->uid.empty()) {
      owners.push_back(record);
    }
  };
  add(entry.stored);
  for (const PendingCharge& pending : entry.pending_charges) {
    add(pending.replaces.empty() ? pending.record : nullptr);
  }
  return owners;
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
  entry.with_pods = stored_with_pods(entry);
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
  refresh_real_pods(old_ancestor);
  if (new_ancestor != old_ancestor) {
    refresh_real_pods(new_ancestor);
  }
}

void Entries::index(Entry& entry, int sign) {
  for (const RecordPtr& owner : possible_owners(entry)) {
    owners_.erase(owner->uid);
    if (sign > 0) {
      owners_.emplace(owner->uid, &entry);
    }
  }
  if (entry.stored && !entry.stored->owner_uid.empty()) {
    auto& siblings = children_[entry.stored->owner_uid];
    if (sign > 0) {
      siblings.insert(&entry);
    } else if (siblings.erase(&entry); siblings.empty()) {
      children_.erase(entry.stored->owner_uid);
    }
  }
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
  counts_.held += entry.stored && entry.stored->held_since ? sign : 0;
}

Entry* Entries::covering(const std::string& uid) const {
  const auto found = owners_.find(uid);
  if (found == owners_.end()) {
    return nullptr;
  }
  Entry& owner = *found->second;
  return owner.stored && owner.stored->is_intermediate_owner && !owner.covered ? nullptr : &owner;
}

bool Entries::is_covered(const Entry& entry) const {
  const Entry* owner = entry.stored ? covering(entry.stored->owner_uid) : nullptr;
  if (owner == nullptr) {
    return false;
  }
  // Objects that name each other as owners must not all be covered.
  for (const Entry* above = owner; above != nullptr;) {
    if (above == &entry || (above->stored && above->stored->owner_uid == entry.stored->uid)) {
      return false;
    }
    above = above->covered ? covering(above->stored->owner_uid) : nullptr;
  }
  // A pod that is older than its owner was adopted, and is not what the owner is charged for.
  return !owner->stored || owner->stored->uid != entry.stored->owner_uid ||
         owner->stored->created <= entry.stored->created;
}

std::string Entries::charged_uid(const std::string& uid) const {
  const std::string* charged = &uid;
  const Entry* entry = covering(uid);
  for (; entry != nullptr && entry->covered; entry = covering(*charged)) {
    charged = &entry->stored->owner_uid;
  }
  return entry == nullptr ? "" : *charged;
}

void Entries::refresh_children(const std::string& uid) {
  const auto children = children_.find(uid);
  if (children == children_.end()) {
    return;
  }
  std::string ancestor;
  for (Entry* child : children->second) {
    if (const bool covered = is_covered(*child); covered != child->covered) {
      accounts_.post(*child, -1);
      const std::string old_ancestor = add_to_ancestors(*child, -1);
      child->covered = covered;
      child->with_pods = stored_with_pods(*child);
      ancestor = covered ? add_to_ancestors(*child, 1) : old_ancestor;
      accounts_.post(*child, 1);
      refresh_children(child->stored->uid);
    }
  }
  refresh_real_pods(ancestor);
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
  const RealPods& pods = entry.stored->kind == "Pod" ? entry.stored->pods : pods_of(entry.stored->uid);
  for (const Entry* child = &entry;;) {
    const std::string& uid = child->stored->owner_uid;
    const auto total = real_pods_.try_emplace(uid).first;
    add_pods(total->second, pods, sign);
    if (total->second.empty()) {
      real_pods_.erase(total);
    }
    const auto owner = owners_.find(uid);
    if (owner == owners_.end() || !owner->second->covered || owner->second->stored->uid != uid) {
      return uid;
    }
    child = owner->second;
  }
}

RecordPtr Entries::stored_with_pods(const Entry& entry) const {
  return entry.stored && !entry.covered ? with_real_pods(*entry.stored, pods_of(entry.stored->uid)) : nullptr;
}

void Entries::refresh_real_pods(const std::string& uid) {
  Entry* owner = uid.empty() ? nullptr : covering(uid);
  if (owner == nullptr) {
    return;
  }
  if (RecordPtr with_pods = stored_with_pods(*owner); with_pods || owner->with_pods) {
    accounts_.post(*owner, -1);
    owner->with_pods = std::move(with_pods);
    accounts_.post(*owner, 1);
  }
}

std::size_t Entries::pending_charges_of(const std::string& maker) const {
  const auto found = pending_by_maker_.find(maker);
  return found == pending_by_maker_.end() ? 0 : found->second;
}

RecordPtr Entries::keep(WorkloadRecord record) {
  const auto share = [this](std::shared_ptr<const NodeDemands>& demands) {
    if (!demands) {
      return;
    }
    const auto* equal = std::ranges::find_if(
        recent_demands_, [&](const auto& recent) { return recent && *recent == *demands; });
    if (equal != recent_demands_.end()) {
      demands = *equal;
    } else {
      recent_demands_.at(oldest_demands_++ % recent_demands_.size()) = demands;
    }
  };
  for (PodSetRecord& group : record.pods) {
    share(group.demands);
    share(group.own_demands);
  }
  return std::make_shared<const WorkloadRecord>(std::move(record));
}

}  // namespace queuegate
