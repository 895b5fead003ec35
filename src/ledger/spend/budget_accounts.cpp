#include "spend/budget_accounts.hpp"

#include <algorithm>
#include <map>

#include "queuegate/ledger/spend/checkpoint.hpp"

namespace queuegate {
namespace {

RemainingCost remaining_cost_of(const WorkloadRecord& record, Rate rate) {
  return {.rate = rate,
          .started = record.is_running() ? record.started : std::nullopt,
          .wall_time = record.longest_run()};
}

// A budget that rejects promises a workload its worst case at once, and one that waits only at the release.
bool is_promised(const WorkloadRecord& record, const Bill& bill) {
  return record.is_released() || bill.budget->when_exceeded == WhenExceeded::reject;
}

// A workload with no wall time outlasts any workload that has one.
bool outlasts(std::optional<Seconds> first, std::optional<Seconds> second) {
  return second && (!first || *first > *second);
}

// A checkpoint speaks for the accounts that it leaves out too: they had spent nothing at its time.
Time checkpoint_time_of(const std::vector<SpendCheckpoint>& checkpoints, const std::string& account) {
  const std::size_t shard = shard_of(account);
  const auto found = std::ranges::find_if(checkpoints, [shard](const SpendCheckpoint& checkpoint) {
    return checkpoint.shard.value_or(shard) == shard;
  });
  return found == checkpoints.end() ? Time() : found->time;
}

}  // namespace

BudgetAccounts::Posting::Item& BudgetAccounts::Posting::add(const WorkloadRecord& record, const Bill& bill) {
  const auto known =
      std::ranges::find_if(items_, [&](const Item& item) { return item.bill.account() == bill.account(); });
  Item& item = known == items_.end() ? items_.emplace_back(bill) : *known;
  if (is_promised(record, bill)) {
    RemainingCost remaining = remaining_cost_of(record, bill.rate);
    if (item.promise) {
      remaining.rate = std::max(remaining.rate, item.promise->rate);
      if (!outlasts(remaining.wall_time, item.promise->wall_time)) {
        remaining.wall_time = item.promise->wall_time;
      }
    }
    item.promise = remaining;
  }
  return item;
}

void BudgetAccounts::Posting::add_stored(const WorkloadRecord& record, const Bill& bill, bool firm) {
  Item& item = add(record, bill);
  item.running = record.is_running() ? bill.rate : Rate();
  item.firm_promise = firm ? item.promise : std::nullopt;
}

void BudgetAccounts::set_policy(PolicyPtr policy) {
  policy_ = std::move(policy);
  for (auto& [key, each] : accounts_) {
    align(each);
  }
}

// An account that has left the policy keeps its windows and their spend, since it may have left by mistake.
void BudgetAccounts::align(SpendAccount& account) {
  const auto budget = policy_->budgets.find(account.balance().budget);
  if (budget != policy_->budgets.end() && budget->second.has_account(account.balance().subject)) {
    account.align(budget->second, now());
  }
}

SpendAccount& BudgetAccounts::account(const std::string& budget, const std::string& subject) {
  const auto [found, is_new] = accounts_.try_emplace(budget_account(budget, subject), budget, subject, now());
  if (is_new) {
    align(found->second);
  }
  return found->second;
}

void BudgetAccounts::drop_if_unused(const Bill& bill, const SpendAccount& account) {
  if (account.entries == 0 && account.is_blank()) {
    accounts_.erase(bill.account());
  }
}

void BudgetAccounts::post(const Posting& posting, int sign) {
  for (const Posting::Item& item : posting.items()) {
    SpendAccount& charged = account(item.bill.budget->name, item.bill.subject);
    charged.post_running(item.running, sign, now());
    if (item.promise) {
      charged.post_promise(*item.promise, false, sign);
    }
    if (item.firm_promise) {
      charged.post_promise(*item.firm_promise, true, sign);
    }
    charged.entries += sign;
    drop_if_unused(item.bill, charged);
  }
}

// An update that asks for no more than was promised passes, even if the budget has been lowered since.
bool BudgetAccounts::is_paid_for(const Bill& bill, const WorkloadRecord& record,
                                 const WorkloadRecord* stored) const {
  if (stored == nullptr || record.has_grown) {
    return false;
  }
  const Charges charges = charges_of(*policy_, *stored);
  const Bill* before = charges.find_bill(bill);
  // A workload that the ledger shows running resumes too, if the watch has yet to bring its suspension.
  const bool resumes =
      stored->is_running()
          ? !record.started && (record.held_since || record.generation > stored->generation + 1)
          : !stored->held_since && (record.is_running() || record.held_since);
  return before != nullptr && is_promised(*stored, bill) && !resumes && bill.rate <= before->rate &&
         !outlasts(record.wall_time, stored->wall_time);
}

void BudgetAccounts::assess(const Bill& bill, const WorkloadRecord& record, const WorkloadRecord* stored,
                            Assessment& assessment) {
  const Time moment = now();
  const bool is_paid = is_paid_for(bill, record, stored);
  if (is_paid && stored->is_released()) {
    return;
  }
  // A workload that has been paid for must still start within its account's dates.
  const bool tests_amounts = !is_paid && bill.rate != Rate();
  if (unknown_spend && tests_amounts && bill.enforced && assessment.unknown_spend.empty()) {
    assessment.unknown_spend = unknown_spend(bill.account());
  }
  SpendAccount& charged = account(bill.budget->name, bill.subject);
  const Time start = remaining_cost_of(record, bill.rate).started.value_or(moment);
  for (const BudgetPeriod& period : charged.periods(*bill.budget, moment)) {
    if ((tests_amounts || period.is_closed()) &&
        period.refuses(bill.rate, start, record.wall_time, period.left())) {
      const Money cost = period.cost_of(bill.rate, start, record.wall_time);
      assessment.shortfalls.push_back(
          {.bill = bill,
           .period = period,
           .cost = cost,
           .temporary = !period.is_closed() && period.spent + period.firmly_promised + cost <= period.amount,
           .time = moment});
    }
  }
  drop_if_unused(bill, charged);
}

void BudgetAccounts::restore(const std::vector<SpendCheckpoint>& checkpoints,
                             const std::vector<PricedRun>& runs) {
  // The time that an account's checkpoint does not cover.
  struct Gap {
    Time since;
    // The part of the checkpoint's rate that no listed workload accounts for.
    Rate unexplained;
  };
  const Time moment = now();
  for (auto& [key, each] : accounts_) {
    each.restore({}, moment);
  }
  std::map<std::pair<std::string, std::string>, Gap> gaps;
  for (const SpendCheckpoint& checkpoint : checkpoints) {
    for (const SpendBalance& balance : checkpoint.balances) {
      account(balance.budget, balance.subject).restore(balance, moment);
      gaps[{balance.budget, balance.subject}] = {.since = checkpoint.time, .unexplained = balance.rate};
    }
  }
  for (const PricedRun& run : runs) {
    for (const auto& [budget, subject, rate] : run.rates) {
      const auto [found, is_new] = gaps.try_emplace({budget, subject});
      Gap& gap = found->second;
      if (is_new) {
        gap.since = checkpoint_time_of(checkpoints, budget_account(budget, subject));
      }
      account(budget, subject).add_run(rate, std::max(run.from, gap.since), std::min(run.until, moment));
      if (std::min(run.from, run.assumed_start) <= gap.since && gap.since <= run.until) {
        gap.unexplained = std::max(Rate(), gap.unexplained - rate);
      }
    }
  }
  for (const auto& [name, gap] : gaps) {
    account(name.first, name.second).add_run(gap.unexplained, gap.since, moment);
  }
}

SpendCheckpoint BudgetAccounts::checkpoint() {
  SpendCheckpoint checkpoint{.time = now()};
  for (auto& [key, each] : accounts_) {
    each.accrue(checkpoint.time);
    if (!each.is_blank()) {
      checkpoint.balances.push_back(each.balance());
    }
  }
  std::erase_if(accounts_,
                [](const auto& item) { return item.second.entries == 0 && item.second.is_blank(); });
  return checkpoint;
}

std::unordered_map<std::string, BudgetUsage> BudgetAccounts::usage() {
  std::unordered_map<std::string, BudgetUsage> usage;
  for (auto& [key, each] : accounts_) {
    const SpendBalance& balance = each.balance();
    if (const auto budget = policy_->budgets.find(balance.budget); budget != policy_->budgets.end()) {
      usage.emplace(
          key,
          BudgetUsage{.bill = {.budget = &budget->second, .subject = balance.subject, .rate = balance.rate},
                      .periods = each.periods(budget->second, now())});
    }
  }
  for (const auto& [name, budget] : policy_->budgets) {
    for (const auto& [subject, listed] : budget.accounts) {
      if (std::string key = budget_account(name, subject); !usage.contains(key)) {
        usage.emplace(std::move(key), BudgetUsage{.bill = {.budget = &budget, .subject = subject},
                                                  .periods = unspent_periods(budget, subject, now())});
      }
    }
  }
  return usage;
}

}  // namespace queuegate
