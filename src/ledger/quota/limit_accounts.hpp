#pragma once

#include <unordered_map>

#include "queuegate/ledger/quota/assessment.hpp"
#include "queuegate/ledger/snapshot.hpp"
#include "quota/policy_change.hpp"

namespace queuegate {

// The usage of every limit.
class LimitAccounts {
 public:
  struct Totals {
    Resources used;
    // `used` without pending charges and workloads that are being deleted, which may be gone in a moment.
    Resources firm;
    // On a limit that waits, what the held workloads ask for.
    Resources waiting;
  };

  // What one entry puts on each account: the largest of its records' charges.
  struct Posting {
    struct Item {
      std::shared_ptr<const Charge> charge;
      Totals totals;
    };
    std::vector<Item> items;

    void add(const WorkloadRecord& record, const std::shared_ptr<const Charges>& charges, bool firm);
    [[nodiscard]] const Totals& on(const std::string& account) const;
  };

  // The entry of a workload that is assessed.
  struct OwnEntry {
    // What the entry has on the accounts, which must not count against the workload.
    const Posting& posted;
    // The part of that which the workload may keep even past a limit.
    const Posting& kept;
  };

  void post(const Posting& posting, int sign);
  // Moves the accounts to the new policy, once the workloads that the change concerns have been taken off
  // them.
  void carry_over(const PolicyChange& change);
  void assess(const Charge& charge, const WorkloadRecord& record, OwnEntry own, Assessment& assessment) const;
  [[nodiscard]] std::unordered_map<std::string, AccountUsage> usage() const;

 private:
  struct Account {
    Charge charge;
    Totals totals;
    std::int64_t entries = 0;
  };

  void drop_unused();

  std::unordered_map<std::string, Account> accounts_;
  // The keys of the accounts that have lost their last entry. An entry that is taken off to be edited is
  // posted again at once, so these accounts are dropped only after that.
  std::vector<const std::string*> unused_;
};

}  // namespace queuegate
