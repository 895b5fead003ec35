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
  if (!duration) {
    return origin;
  }
  const Seconds length = bounded(duration);
  return now - ((((now - origin) % length) + length) % length);
}

// What was spent in a period that overlaps the new one may lie in it, so it is kept.
Money carried_over(const std::vector<WindowSpend>& earlier, const WindowSpend& window) {
  const auto same = std::ranges::find(earlier, window.duration, &WindowSpend::duration);
  const bool overlaps = same != earlier.end() &&
                        (window.duration ? same->period_start + bounded(same->duration) > window.period_start
                                         : same->period_start >= window.period_start);
  return overlaps ? same->spent : Money();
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
  std::vector<WindowSpend> windows;
  for (const BudgetWindow& wanted : budget.windows) {
    WindowSpend& window = windows.emplace_back(
        wanted.duration, period_start(std::chrono::floor<Seconds>(budget.start), wanted.duration, now));
    window.spent = carried_over(balance_.windows, window);
  }
  balance_.windows = std::move(windows);
}

void SpendAccount::accrue(Time now) {
  if (now <= accrued_to_) {
    return;
  }
  for (WindowSpend& window : balance_.windows) {
    if (const Time start = period_start(window.period_start, window.duration, now);
        start > window.period_start) {
      window = {.duration = window.duration, .period_start = start};
    }
  }
  add_run(balance_.rate, std::exchange(accrued_to_, now), now);
}

void SpendAccount::restore(const std::vector<WindowSpend>& saved, Time now) {
  accrue(now);
  if (balance_.windows.empty()) {
    // Its budget is not in the policy now, but may come back.
    balance_.windows = saved;
  }
  for (WindowSpend& window : balance_.windows) {
    window.spent = carried_over(saved, window);
  }
}

void SpendAccount::add_run(Rate rate, Time from, Time until) {
  for (WindowSpend& window : balance_.windows) {
    window.spent = window.spent + rate.over(span(std::max(from, window.period_start), until));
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
    const Seconds length = bounded(window.duration);
    const Time end = (window.duration ? window.period_start : now) + length;
    const BudgetPeriod current{.window = window.duration,
                               .from = now,
                               .until = window.duration ? std::optional(end) : std::nullopt,
                               .amount = budget.windows.at(index).amount,
                               .spent = window.spent,
                               .promised = all_.until(now, end, 2 * index),
                               .firmly_promised = firm_.until(now, end, 2 * index)};
    periods.push_back(current);
    if (window.duration) {
      periods.push_back(
          {.window = window.duration,
           .from = end,
           .until = end + length,
           .amount = current.amount,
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
