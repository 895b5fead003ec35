#pragma once

#include <optional>
#include <string>
#include <vector>

#include "queuegate/base/units/money.hpp"
#include "queuegate/base/units/time.hpp"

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

// One period of one window of an account, as it stands now.
struct BudgetPeriod {
  std::optional<Seconds> window;
  // The part of the period that is still to come.
  Time from;
  std::optional<Time> until;
  Money amount;
  Money spent;
  // What unfinished workloads may still cost in the period.
  Money promised;
  // The same without pending charges and workloads that are being deleted.
  Money firmly_promised;
  // The period has not begun.
  bool is_next = false;
  // This is the time before the budget's `start`, in which there is nothing to spend.
  bool is_before_start = false;

  [[nodiscard]] Money left() const { return amount - spent - promised; }
  // What the part of a run that lies in this period costs.
  [[nodiscard]] Money cost_of(Rate rate, Time start, std::optional<Seconds> wall_time) const;
};

}  // namespace queuegate
