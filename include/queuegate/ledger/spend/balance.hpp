#pragma once

#include <optional>
#include <string>
#include <vector>

#include "queuegate/base/units/money.hpp"
#include "queuegate/base/units/time.hpp"

namespace queuegate {

struct WindowSpend {
  // Nothing never resets.
  std::optional<Seconds> duration;
  Time period_start;
  Money spent;
  bool operator==(const WindowSpend&) const = default;
};

// What a checkpoint keeps of one account.
struct SpendBalance {
  std::string budget;
  std::string subject;
  // Of the workloads that ran at that moment.
  Rate rate;
  std::vector<WindowSpend> windows;
  bool operator==(const SpendBalance&) const = default;
};

struct SpendCheckpoint {
  // A whole second.
  Time time;
  std::vector<SpendBalance> balances;
};

// One period of one window of an account, as it stands now.
struct BudgetPeriod {
  std::optional<Seconds> window;
  // The part of the period that is still to come.
  Time from;
  std::optional<Time> until;
  Money amount;
  Money spent;
  // What unfinished workloads may still cost in it.
  Money promised;
  // The same without reservations and workloads being deleted.
  Money firmly_promised;
  // It has not begun.
  bool is_next = false;

  [[nodiscard]] Money left() const { return amount - spent - promised; }
  // The part in this period of a run at this rate.
  [[nodiscard]] Money cost_of(Rate rate, Time start, std::optional<Seconds> wall_time) const;
};

}  // namespace queuegate
