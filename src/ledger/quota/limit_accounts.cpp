#include "quota/limit_accounts.hpp"

#include <algorithm>

namespace queuegate {

void LimitAccounts::Posting::add(const WorkloadRecord& record, const std::shared_ptr<const Charges>& charges,
                                 bool firm) {
  for (const Charge& charge : charges->limits) {
    const auto known =
        std::ranges::find_if(items, [&](const Item& item) { return item.charge->account == charge.account; });
    const Resources& amount = charge.amount;
    Item& item = known == items.end() ? items.emplace_back(Item{.charge = {charges, &charge}}) : *known;
    if (record.is_released() || !item.charge->waits()) {
      item.totals.used.raise_to(amount);
      item.totals.firm.raise_to(firm ? amount : Resources());
      item.totals.waiting = {};
    } else if (record.held_since && !record.was_left_waiting) {
      item.totals.waiting.raise_to(amount);
    }
  }
}

void LimitAccounts::post(const Posting& posting, int sign) {
  const auto add = [sign](Resources& total, const Resources& part) {
    sign > 0 ? total += part : total -= part;
  };
  for (const Posting::Item& item : posting.items) {
    const auto [found, is_new] = accounts_.try_emplace(item.charge->account);
    Account& account = found->second;
    if (is_new) {
      account.charge = *item.charge;
      account.charge.max = item.charge->shared_max();
      account.charge.amount = {};
      account.charge.raised = {};
    }
    add(account.totals.used, item.totals.used);
    add(account.totals.firm, item.totals.firm);
    add(account.totals.waiting, item.totals.waiting);
    if ((account.entries += sign) == 0) {
      accounts_.erase(found);
    }
  }
}

void LimitAccounts::carry_over(const PolicyChange& change) {
  for (auto& [key, account] : accounts_) {
    change.carry_over(account.charge);
  }
}

void LimitAccounts::assess(const Charge& charge, const WorkloadRecord& record, const Posting& own,
                           Assessment& assessment) const {
  static const Totals nothing;
  const auto account = accounts_.find(charge.account);
  const Totals& others = account == accounts_.end() ? nothing : account->second.totals;
  const auto own_item = std::ranges::find_if(
      own.items, [&](const Posting::Item& item) { return item.charge->account == charge.account; });
  const Resources& charged_already = own_item == own.items.end() ? nothing.used : own_item->totals.used;
  for (const auto& [resource, amount] : charge.amount) {
    const Quantity max = charge.max.get(resource);
    Quantity used = others.used.get(resource);
    // Held workloads that fit are about to be released, and they are ahead of a new workload.
    const Quantity with_waiting = used + others.waiting.get(resource);
    if (record.state == WorkloadState::held && (with_waiting <= max || used.is_zero())) {
      used = std::min(with_waiting, max);
    }
    // A workload keeps what it is charged already, even if the limit has been lowered since.
    if (amount > charged_already.get(resource) && used + amount > max) {
      assessment.excesses.push_back({.charge = charge,
                                     .resource = resource,
                                     .used = used,
                                     .temporary = others.firm.get(resource) + amount <= max,
                                     .is_expected = others.used.get(resource) + amount <= max});
    }
  }
}

std::unordered_map<std::string, AccountUsage> LimitAccounts::usage() const {
  std::unordered_map<std::string, AccountUsage> usage;
  for (const auto& [key, account] : accounts_) {
    usage.emplace(key, AccountUsage{.charge = account.charge, .used = account.totals.used});
  }
  return usage;
}

}  // namespace queuegate
