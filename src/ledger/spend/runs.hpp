#pragma once

#include <unordered_map>

#include "spend/budget_accounts.hpp"

namespace queuegate {

// The workload's latest run by its own start and end. nullopt: it has no budget, or has not run.
std::optional<Run> run_of(const Policy& policy, const WorkloadRecord& record);

// The latest run of each priced workload, as it has been charged.
//
// Spend accrues from when the ledger sees a workload running until it sees the workload stop, and a watch can
// bring either late. So the spend is corrected whenever the object reports its true start or end. For
// example, a Job runs from 0 to 3 s, and the watch is down from 1 s to 20 s. At 20 s the Job has been charged
// for 20 s, and the 17 s after its reported end are refunded.
class Runs {
 public:
  explicit Runs(BudgetAccounts& accounts) : accounts_(accounts) {}

  // Takes each version of a workload, with the times that the object itself reports. `was_granted` says that
  // this ledger allowed the workload, so that no checkpoint can hold any of its time. True if the spend was
  // corrected.
  bool observe(const Policy& policy, const WorkloadRecord& record, bool was_granted, std::uint32_t list);
  void forget(const std::string& key) { runs_.erase(key); }
  void forget_unlisted(const std::string& kind, std::uint32_t list);

  // The runs of finished workloads that are still stored, which the ledger has no entries for.
  [[nodiscard]] std::vector<Run> finished() const;

 private:
  struct Charged {
    std::string uid;
    Run run;
    std::optional<Time> reported_start;
    // The run is charged from when the ledger saw it, since the object had not reported its start.
    bool start_is_assumed = false;
    bool is_finished = false;
    std::uint32_t list = 0;
  };

  bool correct_start(Charged& charged, const WorkloadRecord& record);
  bool correct_end(Run& run, const WorkloadRecord& record);

  BudgetAccounts& accounts_;
  // By WorkloadRecord::key().
  std::unordered_map<std::string, Charged> runs_;
};

}  // namespace queuegate
