#pragma once

#include <vector>

#include "queuegate/ledger/spend/balance.hpp"
#include "queuegate/policy/model/policy.hpp"
#include "spend/capped_sum.hpp"

namespace queuegate {

// What one workload may still cost.
struct RemainingCost {
  Rate rate;
  // Nothing while it has not started, when it could start at any moment.
  std::optional<Time> started;
  std::optional<Seconds> wall_time;
};

// The spend of one account of a budget, and what its workloads may still cost. Times are whole seconds.
class SpendAccount {
 public:
  SpendAccount(std::string budget, std::string subject, Time now);

  // Keeps the spend of the windows that the budget still has.
  void align(const Budget& budget, Time now);
  void accrue(Time now);
  // Takes a checkpoint's spend, in place of what was counted so far.
  void restore(const std::vector<WindowSpend>& saved, Time now);
  // Charges the part of a past run that lies in each window's current period.
  void add_run(Rate rate, Time from, Time until);

  // `sign` is 1 to add and -1 to take out.
  void post_running(Rate rate, int sign, Time now);
  void post_promise(const RemainingCost& remaining, bool firm, int sign);

  [[nodiscard]] std::vector<BudgetPeriod> periods(const Budget& budget, Time now);
  [[nodiscard]] const SpendBalance& balance() const { return balance_; }
  [[nodiscard]] bool is_blank() const;

  // The workloads that name it.
  std::int64_t users = 0;

 private:
  struct Promises {
    // By their end, and by their wall time.
    CappedSum started;
    CappedSum unstarted;

    Money until(Time now, Time end, std::size_t cursor);
  };

  SpendBalance balance_;
  Time accrued_to_;
  Promises all_;
  Promises firm_;
};

}  // namespace queuegate
