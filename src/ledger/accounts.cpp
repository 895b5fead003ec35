#include "accounts.hpp"

#include <algorithm>

namespace queuegate {
namespace {

// A stored workload may keep its charge past a limit, but not the parts whose room other workloads may hold.
// Gives the entry without those parts, or nullopt if the entry has none. One such part is an earlier create
// of the name, which may have been allowed in the place of a workload whose pods now count by themselves. The
// other is the pods beyond the stored spec when `next` is larger, since a late watch shows pods that have
// ended.
std::optional<Entry> with_kept_charges_only(const Entry& own, const WorkloadRecord& next) {
  const auto is_foreign = [&own](const PendingCharge& pending) {
    return pending.record->uid != own.stored->uid;
  };
  const bool grows_into_pods = next.has_grown && own.with_descendants && !next.is_sized_by_children();
  if (!grows_into_pods && std::ranges::none_of(own.pending_charges, is_foreign)) {
    return std::nullopt;
  }
  Entry reduced = own;
  std::erase_if(reduced.pending_charges, is_foreign);
  if (grows_into_pods) {
    reduced.with_descendants = nullptr;
    for (PendingCharge& pending : reduced.pending_charges) {
      pending.with_descendants = nullptr;
    }
  }
  return reduced;
}

}  // namespace

void Accounts::set_policy(PolicyPtr policy) {
  budgets.set_policy(policy);
  shares.set_policy(policy, clock_.now());
  remembered_ = {};
  policy_ = std::move(policy);
}

Accounts::ChargesPtr Accounts::find_remembered(const WorkloadRecord& record) const {
  const auto* known =
      std::ranges::find(remembered_, &record, [](const auto& each) { return each.first.get(); });
  return known == remembered_.end() ? nullptr : known->second;
}

Accounts::ChargesPtr Accounts::remembered_charges(const RecordPtr& record) {
  ChargesPtr charges = find_remembered(*record);
  if (!charges) {
    charges = std::make_shared<const Charges>(charges_of(*policy_, *record));
    remembered_.at(oldest_remembered_++ % remembered_.size()) = {record, charges};
  }
  return charges;
}

Accounts::Posting Accounts::posting_of(const Entry* entry) {
  Posting posting;
  if (entry == nullptr) {
    return posting;
  }
  if (const WorkloadRecord* stored = entry->counted()) {
    // A child that counts by itself has lost its owner, and is about to be collected.
    const bool firm = !stored->deleting && stored->owner_uid.empty();
    const ChargesPtr charges = remembered_charges(entry->charged());
    posting.limits.add(*stored, charges, firm);
    for (const Bill& bill : charges->bills) {
      posting.budgets.add_stored(*stored, bill, firm);
    }
  }
  for (const PendingCharge& pending : entry->pending_charges) {
    if (entry->covered && pending.is_grant() && pending.record->owner_uid == entry->as_child()->owner_uid) {
      continue;
    }
    const ChargesPtr charges = remembered_charges(pending.charged());
    posting.limits.add(*pending.charged(), charges, false);
    for (const Bill& bill : charges->bills) {
      if (pending.is_grant()) {
        posting.budgets.add_pending(*pending.charged(), bill);
      }
    }
  }
  return posting;
}

void Accounts::post(const Entry& entry, int sign) {
  const Posting posting = posting_of(&entry);
  limits.post(posting.limits, sign);
  budgets.post(posting.budgets, sign);
  if (sign > 0 && entry.stored) {
    meter.post(policy_, *entry.stored, entry.counted() == nullptr ? nullptr : entry.charged());
  }
  if (const WorkloadRecord* record = entry.counted();
      policy_->settings.fair_share && record != nullptr && record->is_running()) {
    shares.post(*record, sign, clock_.now());
    ++shares_revision;
  }
}

Assessment Accounts::assess(const WorkloadRecord& record, const Entry* own) {
  const Posting own_posting = posting_of(own);
  const ChargesPtr remembered = find_remembered(record);
  const Charges worked_out = remembered ? Charges() : charges_of(*policy_, record);
  const Charges& charges = remembered ? *remembered : worked_out;
  // A workload that is scaled to 0 costs nothing by its spec, but may still have pods.
  Assessment assessment{
      .policy = policy_,
      .depends_on_usage = charges.are_enforced() || (!charges.bills.empty() && record.pod_count() == 0)};
  const bool is_stored = own != nullptr && own->stored;
  const std::optional<Entry> reduced = is_stored ? with_kept_charges_only(*own, record) : std::nullopt;
  const Posting reduced_posting = posting_of(reduced ? &*reduced : nullptr);
  // Only a stored workload keeps its charge past a limit.
  const LimitAccounts::Posting& kept = is_stored && !reduced ? own_posting.limits : reduced_posting.limits;
  for (const Charge& charge : charges.limits) {
    limits.assess(charge, record, {.posted = own_posting.limits, .kept = kept}, assessment);
  }
  budgets.post(own_posting.budgets, -1);
  for (const Bill& bill : charges.bills) {
    if (bill.binds()) {
      budgets.assess(bill, record, own == nullptr ? nullptr : own->counted(), assessment);
    }
  }
  budgets.post(own_posting.budgets, 1);
  return assessment;
}

}  // namespace queuegate
