#pragma once

#include <array>

#include "ownership/entry.hpp"
#include "quota/limit_accounts.hpp"
#include "spend/budget_accounts.hpp"
#include "spend/meter.hpp"

namespace queuegate {

// The running totals of every limit and budget, which keep a review's cost from growing with the number of
// workloads. To "post" an entry is to add it to the totals.
class Accounts {
 public:
  Accounts(PolicyPtr policy, const Clock& clock)
      : budgets(policy, clock), meter(clock), clock_(clock), policy_(std::move(policy)) {
    shares.set_policy(policy_, clock.now());
  }

  [[nodiscard]] const PolicyPtr& policy() const { return policy_; }
  // No entry may be posted at the time.
  void set_policy(PolicyPtr policy);

  // Adds an entry with `sign` 1. With -1 it takes out an entry that has not changed since it was added.
  void post(const Entry& entry, int sign);

  // Tests a workload against the posted entries other than `own`, which is the workload's entry or null.
  Assessment assess(const WorkloadRecord& record, const Entry* own);
  // Works out the charges of a record that is about to be assessed and posted, so that both steps share them.
  void expect(const RecordPtr& record) { remembered_charges(record); }

  LimitAccounts limits;
  BudgetAccounts budgets;
  Meter meter;
  ShareUse shares;
  // Grows with each change of what runs on the accounts of `shares`.
  std::uint64_t shares_revision = 0;

 private:
  struct Posting {
    LimitAccounts::Posting limits;
    BudgetAccounts::Posting budgets;
  };

  using ChargesPtr = std::shared_ptr<const Charges>;

  [[nodiscard]] ChargesPtr find_remembered(const WorkloadRecord& record) const;
  ChargesPtr remembered_charges(const RecordPtr& record);
  Posting posting_of(const Entry* entry);

  const Clock& clock_;
  PolicyPtr policy_;
  // One change of an entry posts each of its records several times, and a record never changes.
  std::array<std::pair<RecordPtr, ChargesPtr>, 4> remembered_;
  std::size_t oldest_remembered_ = 0;
};

}  // namespace queuegate
