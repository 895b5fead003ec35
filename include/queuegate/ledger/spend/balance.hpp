#pragma once

#include <optional>
#include <string>
#include <vector>

#include "queuegate/base/units/money.hpp"
#include "queuegate/base/units/time.hpp"
#include "queuegate/policy/model/budget_window.hpp"

namespace queuegate {

// The name of one account of a budget.
inline std::string budget_account(const std::string& budget, const std::string& subject) {
  return budget + "/" + subject;
}

struct WindowSpend {
  // nullopt: the window never resets.
  std::optional<Seconds> duration;
  Time period_start;
  Money spent;
  WindowType type = WindowType::plain;
  bool operator==(const WindowSpend&) const = default;
};

// What a checkpoint keeps of one account.
struct SpendBalance {
  std::string budget;
  std::string subject;
  // The hourly price of the workloads that ran at that moment.
  Rate rate;
  std::vector<WindowSpend> windows;
  // No spend is later than this. It tells whether the spend can lie in a period that has been moved.
  Time last_spent;
  bool operator==(const SpendBalance&) const = default;
};

struct SpendCheckpoint {
  // A whole second.
  Time time;
  std::vector<SpendBalance> balances;
  // Which accounts the checkpoint speaks for (see checkpoint.hpp). nullopt: all accounts.
  std::optional<std::size_t> shard;
};

enum class PeriodState : std::uint8_t {
  current,
  // The period has not begun.
  next,
  // Nothing may run before an account's start, after its end, or on an account that the budget does not list.
  before_start,
  after_end,
};

// One period of one window of an account, as it stands now.
struct BudgetPeriod {
  PeriodState state = PeriodState::current;
  BudgetWindow window;
  // The part of the period that is still to come.
  Time from;
  std::optional<Time> until;
  // The window's amount, with the period's Credits.
  Money amount;
  Money credited;
  Money spent;
  // What unfinished workloads may still cost in the period.
  Money promised;
  // The same without pending charges and workloads that are being deleted.
  Money firmly_promised;
  // An unfinished workload has a price and no wall time, so `promised` has its cost for the whole period.
  bool has_endless_promise = false;

  [[nodiscard]] bool is_closed() const {
    return state == PeriodState::before_start || state == PeriodState::after_end;
  }
  [[nodiscard]] Money left() const { return amount - spent - promised; }
  // What the part of a run that lies in this period costs.
  [[nodiscard]] Money cost_of(Rate rate, Time start, std::optional<Seconds> wall_time) const;
  // Whether the period cannot take a run, if `available` is left to pay for it.
  [[nodiscard]] bool refuses(Rate rate, Time start, std::optional<Seconds> wall_time, Money available) const;
};

struct Budget;

// The period of an account's window that holds the time, with nothing spent in it.
BudgetPeriod unspent_period(const Budget& budget, const std::string& subject, const BudgetWindow& window,
                            Time time);
// For each window the current period and the next, and then the time after the account's end. Nothing is
// spent or promised in them.
std::vector<BudgetPeriod> unspent_periods(const Budget& budget, const std::string& subject, Time now);

}  // namespace queuegate
