#pragma once

#include <functional>
#include <string>
#include <unordered_map>

#include "ownership/entry.hpp"
#include "queuegate/ledger/ledger.hpp"
#include "spend/account.hpp"

namespace queuegate {

// A past or present run of a priced workload.
struct Run {
  std::string budget;
  std::string subject;
  Rate rate;
  Time from;
  Time until;
};

// The totals of every limit and budget. Not synchronised.
class Accounts {
 public:
  Accounts(PolicyPtr policy, const Clock& clock) : policy_(std::move(policy)), clock_(clock) {}

  [[nodiscard]] const PolicyPtr& policy() const { return policy_; }
  // No entry may be posted at the time.
  void set_policy(PolicyPtr policy);
  void forget_spend() { spend_.clear(); }

  // Adds an entry with `sign` 1. With -1 it takes it out again, if it has not changed in between.
  void post(const Entry& entry, int sign);

  // Against the posted entries, of which `own` must not be one.
  Assessment assess(const WorkloadRecord& record, const Entry* own);
  // The same, where `own` is posted.
  Assessment assess_posted(const WorkloadRecord& record, const Entry* own);

  [[nodiscard]] std::optional<Run> run_of(const WorkloadRecord& record) const;
  void restore(const std::vector<SpendCheckpoint>& checkpoints, const std::vector<Run>& runs);
  SpendCheckpoint checkpoint();
  void describe(LedgerSnapshot& snapshot);

  [[nodiscard]] Time now() const { return std::chrono::floor<Seconds>(clock_.now()); }

  std::function<std::string(const std::string& account)> unknown_spend;

 private:
  struct Totals {
    Resources used;
    // Without reservations and workloads being deleted.
    Resources firm;
    // Of held workloads, on a limit that waits.
    Resources waiting;
  };
  struct LimitAccount {
    Charge charge;
    Totals totals;
    std::int64_t users = 0;
  };
  class Posting;

  void post(const Posting& posting, int sign);
  Assessment assess(const WorkloadRecord& record, const Entry* own, const Posting& own_posting);
  SpendAccount& spend_account(const std::string& budget, const std::string& subject);
  void assess_limit(const Charge& charge, const WorkloadRecord& record, const Posting& own,
                    Assessment& assessment) const;
  void assess_bill(const Bill& bill, const WorkloadRecord& record, const Entry* own, Assessment& assessment);

  PolicyPtr policy_;
  const Clock& clock_;
  std::unordered_map<std::string, LimitAccount> limits_;
  std::unordered_map<std::string, SpendAccount> spend_;
};

}  // namespace queuegate
