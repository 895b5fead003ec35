#include "spend/account.hpp"

#include <algorithm>

namespace queuegate {
namespace {

Seconds bounded(std::optional<Seconds> wall_time) {
  return std::clamp(wall_time.value_or(longest_span), Seconds{0}, longest_span);
}

Seconds span(Time from, Time until) { return std::chrono::floor<Seconds>(until - from); }

std::int64_t epoch_seconds(Time time) { return std::max<std::int64_t>(0, span(Time(), time).count()); }

Time period_start(Time origin, std::optional<Seconds> duration, Time now) {
  if (!duration || now < origin) {
    return origin;
  }
  const Seconds length = bounded(duration);
  return now - ((((now - origin) % length) + length) % length);
}

// What a window takes over from an account's earlier windows. When in doubt the spend is kept, since a change
// of the policy must not let a budget be spent twice.
Money carried_spend(const std::vector<WindowSpend>& earlier, const WindowSpend& window,
                    const std::vector<WindowSpend>& present) {
  if (const auto same = std::ranges::find(earlier, window.duration, &WindowSpend::duration);
      same != earlier.end()) {
    return same->spent;
  }
  Money most;
  for (const WindowSpend& other : earlier) {
    const bool was_replaced =
        std::ranges::find(present, other.duration, &WindowSpend::duration) == present.end();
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

Money BudgetPeriod::cost_of(Rate rate, Time start, std::optional<Seconds> wall_time) const {
  const Time end = start + bounded(wall_time);
  return rate.over(span(std::max(start, from), until ? std::min(end, *until) : end));
}

SpendAccount::SpendAccount(std::string budget, std::string subject, Time now)
    : balance_{.budget = std::move(budget), .subject = std::move(subject)}, accrued_to_(now) {}

void SpendAccount::align(const Budget& budget, Time now) {
  accrue(now);
  const SpendBalance earlier = balance_;
  balance_.windows.clear();
  for (const BudgetWindow& wanted : budget.windows) {
    balance_.windows.emplace_back(
        wanted.duration, period_start(std::chrono::floor<Seconds>(budget.start), wanted.duration, now));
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
  for (WindowSpend& window : balance_.windows) {
    window.period_start = period_start(window.period_start, window.duration, now);
    reset_if_spent_earlier(window, balance_.last_spent, now);
  }
  add_run(balance_.rate, std::exchange(accrued_to_, now), now);
}

void SpendAccount::restore(const SpendBalance& saved, Time now) {
  accrue(now);
  if (balance_.windows.empty()) {
    // The account's budget is not in the policy now, but may come back.
    balance_.windows = saved.windows;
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
  std::vector<BudgetPeriod> periods;
  for (std::size_t index = 0; index < balance_.windows.size(); ++index) {
    const WindowSpend& window = balance_.windows[index];
    const Money amount = budget.windows.at(index).amount;
    const Seconds length = bounded(window.duration);
    const bool has_started = window.period_start <= now;
    const bool has_next = window.duration || !has_started;
    const Time end =
        has_started ? (window.duration ? window.period_start : now) + length : window.period_start;
    const BudgetPeriod current{.window = window.duration,
                               .from = now,
                               .until = has_next ? std::optional(end) : std::nullopt,
                               .amount = has_started ? amount : Money(),
                               .spent = has_started ? window.spent : Money(),
                               .promised = all_.until(now, end, 2 * index),
                               .firmly_promised = firm_.until(now, end, 2 * index),
                               .is_before_start = !has_started};
    periods.push_back(current);
    if (has_next) {
      periods.push_back(
          {.window = window.duration,
           .from = end,
           .until = window.duration ? std::optional(end + length) : std::nullopt,
           .amount = amount,
           .promised = all_.until(now, end + length, (2 * index) + 1) - current.promised,
           .firmly_promised = firm_.until(now, end + length, (2 * index) + 1) - current.firmly_promised,
           .is_next = true});
    }
  }
  return periods;
}

bool SpendAccount::is_blank() const {
  return balance_.rate == Rate() && std::ranges::all_of(balance_.windows, [](const WindowSpend& window) {
           return window.spent == Money();
         });
}

}  // namespace queuegate
