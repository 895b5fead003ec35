#pragma once

#include <functional>
#include <unordered_map>

#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/ledger/quota/assessment.hpp"
#include "queuegate/ledger/snapshot.hpp"
#include "queuegate/ledger/spend/metering.hpp"
#include "spend/account.hpp"

namespace queuegate {

// One stretch of running time of a priced workload.
struct PricedRun {
  std::vector<AccountRate> rates;
  Time from;
  // Time::max() while the workload runs.
  Time until;
  // The ledger charged the run from this time until the workload reported its start, and so did any other
  // replica. Time::max() if the start was known at once.
  Time assumed_start = Time::max();
};

// The spend of every budget, and what unfinished workloads may still cost.
class BudgetAccounts {
 public:
  // What one entry puts on each account: the largest of its records' costs.
  class Posting {
   public:
    struct Item {
      Bill bill;
      Rate running;
      std::optional<RemainingCost> promise;
      std::optional<RemainingCost> firm_promise;
    };

    void add_stored(const WorkloadRecord& record, const Bill& bill, bool firm);
    void add_pending(const WorkloadRecord& record, const Bill& bill) { add(record, bill); }
    [[nodiscard]] const std::vector<Item>& items() const { return items_; }

   private:
    Item& add(const WorkloadRecord& record, const Bill& bill);

    std::vector<Item> items_;
  };

  BudgetAccounts(PolicyPtr policy, const Clock& clock) : policy_(std::move(policy)), clock_(clock) {}

  void set_policy(PolicyPtr policy);
  void post(const Posting& posting, int sign);
  // `stored` is the workload's stored version, if it has one, and must not be posted.
  void assess(const Bill& bill, const WorkloadRecord& record, const WorkloadRecord* stored,
              Assessment& assessment);

  // Makes the account if it is absent.
  SpendAccount& account(const std::string& budget, const std::string& subject);
  // See Spend::restore.
  void restore(const std::vector<SpendCheckpoint>& checkpoints, const std::vector<PricedRun>& runs);
  SpendCheckpoint checkpoint();
  std::unordered_map<std::string, BudgetUsage> usage();

  // Spend is counted in whole seconds.
  [[nodiscard]] Time now() const { return std::chrono::floor<Seconds>(clock_.now()); }

  // See Spend::set_unknown.
  std::function<std::string(const std::string& account)> unknown_spend;

 private:
  void align(SpendAccount& account);
  [[nodiscard]] bool is_paid_for(const Bill& bill, const WorkloadRecord& record,
                                 const WorkloadRecord* stored) const;
  void drop_if_unused(const Bill& bill, const SpendAccount& account);

  PolicyPtr policy_;
  const Clock& clock_;
  std::unordered_map<std::string, SpendAccount> accounts_;
};

}  // namespace queuegate
