#include "quota/accounts.hpp"

#include <algorithm>

namespace queuegate {
namespace {

RemainingCost remaining_cost_of(const WorkloadRecord& record, Rate rate) {
  return {
      .rate = rate, .started = record.running ? record.started : std::nullopt, .wall_time = record.wall_time};
}

bool is_promised(const WorkloadRecord& record, const Bill& bill) {
  return record.released || bill.budget->when_exceeded == WhenExceeded::reject;
}

bool outlasts(std::optional<Seconds> first, std::optional<Seconds> second) {
  return second && (!first || *first > *second);
}

}  // namespace

// What one entry puts on each account.
class Accounts::Posting {
 public:
  struct OnLimit {
    Charge charge;
    Totals totals;
  };
  struct OnBudget {
    Bill bill;
    Rate running;
    std::optional<RemainingCost> promise;
    std::optional<RemainingCost> firm_promise;
  };

  Posting(const Policy& policy, const Entry* entry) {
    if (entry == nullptr) {
      return;
    }
    if (const WorkloadRecord* stored = entry->counted()) {
      // One whose owner has gone is about to be collected.
      add(policy, *stored, true, !stored->deleting && stored->owner_uid.empty());
    }
    for (const PendingCharge& pending : entry->pending_charges) {
      add(policy, *pending.record, false, false);
    }
  }

  std::vector<OnLimit> limits;
  std::vector<OnBudget> budgets;

 private:
  void add(const Policy& policy, const WorkloadRecord& record, bool stored, bool firm) {
    Charges charges = charges_of(policy, record);
    for (Charge& charge : charges.limits) {
      const auto known = std::ranges::find_if(
          limits, [&](const OnLimit& on) { return on.charge.account == charge.account; });
      const Resources amount = std::exchange(charge.amount, {});
      OnLimit& on = known == limits.end() ? limits.emplace_back(std::move(charge)) : *known;
      if (record.released || !on.charge.waits()) {
        on.totals.used.raise_to(amount);
        on.totals.firm.raise_to(firm ? amount : Resources());
        on.totals.waiting = {};
      } else if (record.held_since) {
        on.totals.waiting.raise_to(amount);
      }
    }
    if (charges.bill) {
      add_bill(*charges.bill, record, stored, firm);
    }
  }

  void add_bill(const Bill& bill, const WorkloadRecord& record, bool stored, bool firm) {
    const auto known = std::ranges::find_if(
        budgets, [&](const OnBudget& on) { return on.bill.account() == bill.account(); });
    OnBudget& on = known == budgets.end() ? budgets.emplace_back(bill) : *known;
    if (stored && record.running) {
      on.running = bill.rate;
    }
    if (!is_promised(record, bill)) {
      return;
    }
    RemainingCost remaining = remaining_cost_of(record, bill.rate);
    if (firm) {
      on.firm_promise = remaining;
    }
    if (on.promise) {
      remaining.rate = std::max(remaining.rate, on.promise->rate);
      remaining.wall_time =
          outlasts(remaining.wall_time, on.promise->wall_time) ? remaining.wall_time : on.promise->wall_time;
    }
    on.promise = remaining;
  }
};

void Accounts::set_policy(PolicyPtr policy) {
  policy_ = std::move(policy);
  for (auto& [key, account] : spend_) {
    if (const auto budget = policy_->budgets.find(account.balance().budget);
        budget != policy_->budgets.end()) {
      account.align(budget->second, now());
    }
  }
}

SpendAccount& Accounts::spend_account(const std::string& budget, const std::string& subject) {
  const auto [place, added] = spend_.try_emplace(budget + "/" + subject, budget, subject, now());
  if (const auto found = policy_->budgets.find(budget); added && found != policy_->budgets.end()) {
    place->second.align(found->second, now());
  }
  return place->second;
}

void Accounts::post(const Entry& entry, int sign) { post(Posting(*policy_, &entry), sign); }

void Accounts::post(const Posting& posting, int sign) {
  const auto book = [sign](Resources& total, const Resources& part) {
    sign > 0 ? total += part : total -= part;
  };
  for (const Posting::OnLimit& on : posting.limits) {
    const auto [place, added] = limits_.try_emplace(on.charge.account);
    LimitAccount& account = place->second;
    if (added) {
      account.charge = on.charge;
    }
    book(account.totals.used, on.totals.used);
    book(account.totals.firm, on.totals.firm);
    book(account.totals.waiting, on.totals.waiting);
    if ((account.users += sign) == 0) {
      limits_.erase(place);
    }
  }
  for (const Posting::OnBudget& on : posting.budgets) {
    SpendAccount& account = spend_account(on.bill.budget->name, on.bill.subject);
    account.post_running(on.running, sign, now());
    if (on.promise) {
      account.post_promise(*on.promise, false, sign);
    }
    if (on.firm_promise) {
      account.post_promise(*on.firm_promise, true, sign);
    }
    if ((account.users += sign) == 0 && account.is_blank()) {
      spend_.erase(on.bill.account());
    }
  }
}

Assessment Accounts::assess(const WorkloadRecord& record, const Entry* own) {
  return assess(record, own, Posting(*policy_, own));
}

Assessment Accounts::assess_posted(const WorkloadRecord& record, const Entry* own) {
  const Posting own_posting(*policy_, own);
  post(own_posting, -1);
  Assessment assessment = assess(record, own, own_posting);
  post(own_posting, 1);
  return assessment;
}

Assessment Accounts::assess(const WorkloadRecord& record, const Entry* own, const Posting& own_posting) {
  Assessment assessment{.policy = policy_};
  const Charges charges = charges_of(*policy_, record);

  for (const Charge& charge : charges.limits) {
    assess_limit(charge, record, own_posting, assessment);
  }
  if (charges.bill && charges.bill->rate != Rate()) {
    assess_bill(*charges.bill, record, own, assessment);
  }
  return assessment;
}

void Accounts::assess_limit(const Charge& charge, const WorkloadRecord& record, const Posting& own,
                            Assessment& assessment) const {
  static const Totals nothing;
  const auto account = limits_.find(charge.account);
  const Totals& others = account == limits_.end() ? nothing : account->second.totals;
  const auto mine =
      std::ranges::find_if(own.limits, [&](const auto& on) { return on.charge.account == charge.account; });
  const Resources& held_already = mine == own.limits.end() ? nothing.used : mine->totals.used;
  for (const auto& [resource, amount] : charge.amount) {
    const Quantity max = charge.max.get(resource);
    Quantity used = others.used.get(resource);
    // Held workloads that have room are a moment from their release, and ahead of a new one.
    const Quantity with_waiting = used + others.waiting.get(resource);
    if (record.held_since && !record.released && (with_waiting <= max || used.is_zero())) {
      used = with_waiting;
    }
    // What it holds already is never taken away, though the limit may have been lowered since.
    if (amount > held_already.get(resource) && used + amount > max) {
      assessment.excesses.push_back({.charge = charge,
                                     .resource = resource,
                                     .used = used,
                                     .temporary = others.firm.get(resource) + amount <= max});
    }
  }
}

void Accounts::assess_bill(const Bill& bill, const WorkloadRecord& record, const Entry* own,
                           Assessment& assessment) {
  if (const WorkloadRecord* stored = own == nullptr ? nullptr : own->counted()) {
    const std::optional<Bill> before = charges_of(*policy_, *stored).bill;
    const bool resumes = !stored->running && !stored->held_since && (record.running || record.held_since);
    if (before && before->account() == bill.account() && is_promised(*stored, bill) && !resumes &&
        bill.rate <= before->rate && !outlasts(record.wall_time, stored->wall_time)) {
      return;
    }
  }
  if (unknown_spend) {
    assessment.unknown_spend = unknown_spend(bill.account());
  }
  const Time moment = now();
  SpendAccount& account = spend_account(bill.budget->name, bill.subject);
  const RemainingCost remaining = remaining_cost_of(record, bill.rate);
  for (const BudgetPeriod& period : account.periods(*bill.budget, moment)) {
    const Money cost = period.cost_of(bill.rate, remaining.started.value_or(moment), record.wall_time);
    if (cost > Money() && cost > period.left()) {
      assessment.shortfalls.push_back(
          {.bill = bill,
           .period = period,
           .cost = cost,
           .temporary = period.spent + period.firmly_promised + cost <= period.amount});
    }
  }
  if (account.users == 0 && account.is_blank()) {
    spend_.erase(bill.account());
  }
}

std::optional<Run> Accounts::run_of(const WorkloadRecord& record) const {
  if (policy_->budgets.empty() || !record.started || (!record.running && !record.ended)) {
    return std::nullopt;
  }
  const std::optional<Bill> bill = charges_of(*policy_, record).bill;
  if (!bill) {
    return std::nullopt;
  }
  return Run{.budget = bill->budget->name,
             .subject = bill->subject,
             .rate = bill->rate,
             .from = *record.started,
             .until = record.running ? Time::max() : *record.ended};
}

void Accounts::restore(const std::vector<SpendCheckpoint>& checkpoints, const std::vector<Run>& runs) {
  struct Gap {
    Time since;
    Rate unexplained;
  };
  const Time moment = now();
  for (auto& [key, account] : spend_) {
    account.restore({}, moment);
  }
  std::map<std::pair<std::string, std::string>, Gap> gaps;
  for (const SpendCheckpoint& checkpoint : checkpoints) {
    for (const SpendBalance& balance : checkpoint.balances) {
      SpendAccount& account = spend_account(balance.budget, balance.subject);
      account.restore(balance.windows, moment);
      gaps[{balance.budget, balance.subject}] = {.since = checkpoint.time, .unexplained = balance.rate};
    }
  }
  for (const Run& run : runs) {
    SpendAccount& account = spend_account(run.budget, run.subject);
    Gap& gap = gaps[{run.budget, run.subject}];
    account.add_run(run.rate, std::max(run.from, gap.since), std::min(run.until, moment));
    if (run.from <= gap.since && gap.since <= run.until) {
      gap.unexplained = std::max(Rate(), gap.unexplained - run.rate);
    }
  }
  for (const auto& [account, gap] : gaps) {
    spend_account(account.first, account.second).add_run(gap.unexplained, gap.since, moment);
  }
}

SpendCheckpoint Accounts::checkpoint() {
  SpendCheckpoint checkpoint{.time = now()};
  for (auto& [key, account] : spend_) {
    account.accrue(checkpoint.time);
    if (!account.is_blank()) {
      checkpoint.balances.push_back(account.balance());
    }
  }
  std::erase_if(spend_, [](const auto& item) { return item.second.users == 0 && item.second.is_blank(); });
  return checkpoint;
}

void Accounts::describe(LedgerSnapshot& snapshot) {
  snapshot.policy = policy_;
  for (const auto& [key, account] : limits_) {
    snapshot.accounts.emplace(key, AccountUsage{.charge = account.charge, .used = account.totals.used});
  }
  for (auto& [key, account] : spend_) {
    const SpendBalance& balance = account.balance();
    if (const auto budget = policy_->budgets.find(balance.budget); budget != policy_->budgets.end()) {
      snapshot.budgets.emplace(
          key,
          BudgetUsage{.bill = {.budget = &budget->second, .subject = balance.subject, .rate = balance.rate},
                      .periods = account.periods(budget->second, now())});
    }
  }
}

}  // namespace queuegate
