#include "spend/account.hpp"

#include <algorithm>

namespace queuegate {
namespace {

Seconds bounded(std::optional<Seconds> wall_time) {
  return std::clamp(wall_time.value_or(longest_span), Seconds{0}, longest_span);
}

Seconds span(Time from, Time until) { return std::chrono::floor<Seconds>(until - from); }

std::int64_t epoch_seconds(Time time) { return std::max<std::int64_t>(0, span(Time(), time).count()); }

const WindowSpend* same_window(const std::vector<WindowSpend>& windows, const WindowSpend& wanted) {
  const auto found = std::ranges::find_if(windows, [&wanted](const WindowSpend& window) {
    return window.duration == wanted.duration && window.type == wanted.type;
  });
  return found == windows.end() ? nullptr : &*found;
}

// What a window takes over from an account's earlier windows. When in doubt the spend is kept, since a change
// of the policy must not let a budget be spent twice.
Money carried_spend(const std::vector<WindowSpend>& earlier, const WindowSpend& window,
                    const std::vector<WindowSpend>& present) {
  if (const WindowSpend* same = same_window(earlier, window)) {
    return same->spent;
  }
  Money most;
  for (const WindowSpend& other : earlier) {
    const bool was_replaced = same_window(present, other) == nullptr;
    if (was_replaced || other.period_start >= window.period_start) {
      most = std::max(most, other.spent);
    }
  }
  return most;
}

// Until a period begins its window keeps the spend, so that a `start` that was moved by mistake can be moved
// back.
void reset_if_spent_earlier(WindowSpend& window, Time last_spent, Time now) {
  if (last_spent <= window.period_start && window.period_start <= now) {
    window.spent = Money();
  }
}

}  // namespace

SpendAccount::SpendAccount(std::string budget, std::string subject, Time now)
    : balance_{.budget = std::move(budget), .subject = std::move(subject)}, accrued_to_(now) {}

void SpendAccount::align(const Budget& budget, Time now) {
  accrue(now);
  const SpendBalance earlier = balance_;
  balance_.windows.clear();
  windows_ = budget.windows_of(balance_.subject);
  for (const BudgetWindow& wanted : windows_) {
    balance_.windows.push_back(
        {.duration = wanted.duration, .period_start = wanted.period_start(now), .type = wanted.type});
  }
  carry_over(earlier, now);
}

void SpendAccount::carry_over(const SpendBalance& earlier, Time now) {
  balance_.last_spent = earlier.last_spent;
  for (WindowSpend& window : balance_.windows) {
    window.spent = carried_spend(earlier.windows, window, balance_.windows);
    reset_if_spent_earlier(window, balance_.last_spent, now);
  }
}

void SpendAccount::accrue(Time now) {
  if (now <= accrued_to_) {
    return;
  }
  for (std::size_t index = 0; index < windows_.size(); ++index) {
    WindowSpend& window = balance_.windows[index];
    window.period_start = windows_[index].period_start(now);
    reset_if_spent_earlier(window, balance_.last_spent, now);
  }
  add_run(balance_.rate, std::exchange(accrued_to_, now), now);
}

void SpendAccount::restore(const SpendBalance& saved, Time now) {
  accrue(now);
  if (balance_.windows.empty()) {
    // The account or its budget is not in the policy now, but may come back.
    balance_.windows = saved.windows;
    for (const WindowSpend& window : saved.windows) {
      const auto duration = window.duration ? std::optional(bounded(window.duration)) : std::nullopt;
      windows_.push_back({.duration = duration, .type = window.type, .start = window.period_start});
    }
  }
  carry_over(saved, now);
}

void SpendAccount::add_run(Rate rate, Time from, Time until) {
  for (WindowSpend& window : balance_.windows) {
    if (const Money cost = rate.over(span(std::max(from, window.period_start), until)); cost > Money()) {
      window.spent = window.spent + cost;
      balance_.last_spent = std::max(balance_.last_spent, until);
    }
  }
}

void SpendAccount::refund(Rate rate, Time from, Time until, Time now) {
  accrue(now);
  for (WindowSpend& window : balance_.windows) {
    window.spent =
        std::max(Money(), window.spent - rate.over(span(std::max(from, window.period_start), until)));
  }
}

void SpendAccount::post_running(Rate rate, int sign, Time now) {
  accrue(now);
  balance_.rate = sign > 0 ? balance_.rate + rate : balance_.rate - rate;
}

void SpendAccount::post_promise(const RemainingCost& remaining, bool firm, int sign) {
  Promises& promises = firm ? firm_ : all_;
  const Seconds wall_time = bounded(remaining.wall_time);
  promises.endless += !remaining.wall_time && remaining.rate != Rate() ? sign : 0;
  if (remaining.started) {
    promises.started.add(epoch_seconds(*remaining.started + wall_time), sign * remaining.rate.ticks());
  } else {
    promises.unstarted.add(wall_time.count(), sign * remaining.rate.ticks());
  }
}

Money SpendAccount::Promises::until(Time now, Time end, std::size_t cursor) {
  return started.up_to(epoch_seconds(end), cursor + 1) - started.up_to(epoch_seconds(now), 0) +
         unstarted.up_to(span(now, end).count(), cursor);
}

std::vector<BudgetPeriod> SpendAccount::periods(const Budget& budget, Time now) {
  accrue(now);
  std::vector<BudgetPeriod> periods = unspent_periods(budget, balance_.subject, now);
  auto spend = balance_.windows.begin();
  // A next period follows the current period of its window.
  Money promised_earlier;
  Money firmly_promised_earlier;
  for (std::size_t index = 0; index < periods.size(); ++index) {
    BudgetPeriod& period = periods[index];
    if (period.state == PeriodState::after_end) {
      continue;
    }
    const Time end = period.until.value_or(period.from + longest_span);
    period.promised = all_.until(now, end, index);
    period.firmly_promised = firm_.until(now, end, index);
    period.has_endless_promise = all_.endless > 0;
    if (period.state == PeriodState::next) {
      period.promised = period.promised - promised_earlier;
      period.firmly_promised = period.firmly_promised - firmly_promised_earlier;
      continue;
    }
    promised_earlier = period.promised;
    firmly_promised_earlier = period.firmly_promised;
    period.spent = period.state == PeriodState::current ? spend->spent : Money();
    ++spend;
  }
  return periods;
}

bool SpendAccount::is_blank() const {
  return balance_.rate == Rate() && std::ranges::all_of(balance_.windows, [](const WindowSpend& window) {
           return window.spent == Money();
         });
}

}  // namespace queuegate
