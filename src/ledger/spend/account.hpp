#pragma once

#include <vector>

#include "queuegate/ledger/spend/balance.hpp"
#include "queuegate/policy/model/policy.hpp"
#include "spend/capped_sum.hpp"

namespace queuegate {

// What one workload may still cost.
struct RemainingCost {
  Rate rate;
  // nullopt: the workload has not started, and could start at any moment.
  std::optional<Time> started;
  std::optional<Seconds> wall_time;
};

// The spend of one account of a budget, and what its workloads may still cost. Times are whole seconds.
class SpendAccount {
 public:
  SpendAccount(std::string budget, std::string subject, Time now);

  // Gives the account the budget's windows. Spend that may lie in a window's current period is kept.
  void align(const Budget& budget, Time now);
  // Charges the running workloads up to now, and resets the windows whose periods have ended.
  void accrue(Time now);
  // Takes a checkpoint's spend, in place of what was counted so far.
  void restore(const SpendBalance& saved, Time now);
  // Charges the part of a past run that lies in each window's current period.
  void add_run(Rate rate, Time from, Time until);
  // Takes back the charge for time in which a workload turns out not to have run.
  void refund(Rate rate, Time from, Time until, Time now);

  // `sign` is 1 to add and -1 to take out.
  void post_running(Rate rate, int sign, Time now);
  void post_promise(const RemainingCost& remaining, bool firm, int sign);

  [[nodiscard]] std::vector<BudgetPeriod> periods(const Budget& budget, Time now);
  [[nodiscard]] const SpendBalance& balance() const { return balance_; }
  [[nodiscard]] bool is_blank() const;

  // How many entries are posted to the account.
  std::int64_t entries = 0;

 private:
  struct Promises {
    // Started workloads are summed by their latest end, and the others by their wall time.
    CappedSum started;
    CappedSum unstarted;
    // How many of the workloads have a price and no wall time.
    std::int64_t endless = 0;

    Money until(Time now, Time end, std::size_t cursor);
  };

  void carry_over(const SpendBalance& earlier, Time now);

  SpendBalance balance_;
  // One for each window of the balance.
  std::vector<BudgetWindow> windows_;
  Time accrued_to_;
  Promises all_;
  Promises firm_;
};

}  // namespace queuegate
