#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "spend/budget_accounts.hpp"
#include "spend/meter.hpp"

namespace queuegate {

// The workload's latest run by its own start and end. nullopt: it has no budget, or has not run.
std::optional<PricedRun> run_of(const Policy& policy, const WorkloadRecord& record);

// The latest run of each workload, as it has been charged and metered.
//
// Spend accrues from when the ledger sees a workload running until it sees the workload stop, and a watch can
// bring either late. So the spend is corrected whenever the object reports its true start or end. For
// example, a Job runs from 0 to 3 s, and the watch is down from 1 s to 20 s. At 20 s the Job has been charged
// for 20 s, and the 17 s after its reported end are refunded.
class Runs {
 public:
  // What the ledger knew of a workload before it saw the workload stored with no owner.
  enum class Past : std::uint8_t {
    unknown,
    // This ledger allowed the workload, so no checkpoint can hold any of its time.
    granted,
    // The workload's time until now has been its owner's, or the workload was in no queue.
    counts_from_now,
  };

  Runs(BudgetAccounts& accounts, Meter& meter) : accounts_(accounts), meter_(meter) {}

  // Takes each version of a workload, with the times that the object itself reports. True if the spend was
  // corrected.
  bool observe(const Policy& policy, const WorkloadRecord& record, Past past, std::uint32_t list);
  // Takes a stored workload whose accounts or prices may differ under a new policy.
  void reprice(const Policy& policy, const WorkloadRecord& record);
  void forget(const std::string& key);
  void forget_unlisted(const std::string& kind, std::uint32_t list);

  // The runs that no record in the ledger shows: those of workloads that have finished, were deleted a short
  // while ago, or stopped before they reported a start.
  [[nodiscard]] std::vector<PricedRun> ended() const;
  // See PricedRun::assumed_start.
  [[nodiscard]] Time assumed_start_of(const WorkloadRecord& record) const;

 private:
  struct Charged {
    // Tells the workload from an earlier one of the same name, in less memory than the uid would take.
    std::size_t uid_hash = 0;
    PricedRun run;
    // When a new policy last changed the run's rates. Earlier time was charged at other rates, or to other
    // accounts, and is not corrected.
    Time repriced_at;
    std::optional<Time> reported_start;
    // The run is charged from when the ledger saw it, since the object had not reported its start.
    bool start_is_assumed = false;
    bool is_finished = false;
    std::uint32_t list = 0;
  };
  struct Change {
    bool is_new_run = false;
    bool is_correction = false;
  };

  void note_ended_child(const WorkloadRecord& record);
  Change take_first_sight(Charged& charged, const WorkloadRecord& record, Past past);
  Change correct_start(Charged& charged, const WorkloadRecord& record);
  bool correct_end(Charged& charged, const WorkloadRecord& record);
  // Charges the time between the two moments, or refunds it if `until` comes first.
  bool correct(const Charged& charged, Time from, Time until);

  BudgetAccounts& accounts_;
  Meter& meter_;
  // By WorkloadRecord::key().
  std::unordered_map<std::string, Charged> runs_;
  // Each with the time of its deletion.
  std::deque<std::pair<Time, PricedRun>> deleted_;
  // The uids of the children that finished a short while ago, and when each was seen. The ledger has no entry
  // for such a child, which could otherwise lose its owner and pass for a run of its own.
  std::unordered_set<std::string> ended_children_;
  std::deque<std::pair<Time, std::string>> ended_children_by_time_;
};

}  // namespace queuegate
