#include "quota/limit_accounts.hpp"

#include <algorithm>

namespace queuegate {
namespace {

constinit const LimitAccounts::Totals no_totals;

}  // namespace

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

const LimitAccounts::Totals& LimitAccounts::Posting::on(const std::string& account) const {
  const auto found =
      std::ranges::find_if(items, [&account](const Item& item) { return item.charge->account == account; });
  return found == items.end() ? no_totals : found->totals;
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
      unused_.push_back(&found->first);
    }
  }
  if (sign > 0) {
    drop_unused();
  }
}

void LimitAccounts::drop_unused() {
  for (const std::string* key : unused_) {
    if (const auto account = accounts_.find(*key); account->second.entries == 0) {
      accounts_.erase(account);
    }
  }
  unused_.clear();
}

void LimitAccounts::carry_over(const PolicyChange& change) {
  drop_unused();
  for (auto& [key, account] : accounts_) {
    change.carry_over(account.charge);
  }
}

void LimitAccounts::assess(const Charge& charge, const WorkloadRecord& record, OwnEntry own,
                           Assessment& assessment) const {
  const auto account = accounts_.find(charge.account);
  const Totals& all = account == accounts_.end() ? no_totals : account->second.totals;
  const Totals& posted = own.posted.on(charge.account);
  const Resources& charged_already = own.kept.on(charge.account).used;
  for (const auto& [resource, amount] : charge.amount) {
    const auto of_others = [&](Resources Totals::* total) {
      return (all.*total).get(resource) - (posted.*total).get(resource);
    };
    const Quantity max = charge.max.get(resource);
    Quantity used = of_others(&Totals::used);
    // Held workloads that fit are about to be released, and they are ahead of a new workload.
    const Quantity with_waiting = used + of_others(&Totals::waiting);
    if (record.state == WorkloadState::held && (with_waiting <= max || used.is_zero())) {
      used = std::min(with_waiting, max);
    }
    // A workload keeps what it is charged already, even if the limit has been lowered since.
    if (amount > charged_already.get(resource) && used + amount > max) {
      assessment.excesses.push_back({.charge = charge,
                                     .resource = resource,
                                     .used = used,
                                     .temporary = of_others(&Totals::firm) + amount <= max,
                                     .is_expected = of_others(&Totals::used) + amount <= max});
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
