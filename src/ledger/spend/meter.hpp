#pragma once

#include <deque>
#include <unordered_map>

#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/base/runtime/recent_values.hpp"
#include "queuegate/ledger/quota/charges.hpp"
#include "queuegate/ledger/spend/metering.hpp"

namespace queuegate {

std::vector<AccountRate> account_rates(const Charges& charges);

// Follows the size of every running workload, and keeps the runs that have ended until they are read. The
// times and the sizes are the very ones that the budgets are charged by.
class Meter {
 public:
  // A workload's latest run, as Runs knows it.
  struct Times {
    Time from;
    // nullopt: the run goes on.
    std::optional<Time> until;
    bool start_is_reported = false;
    // This version of the workload is the first to show the run.
    bool is_new = false;
    bool was_found = false;
  };

  explicit Meter(const Clock& clock) : clock_(clock) {}

  void start(Seconds shortest_orphan) { shortest_orphan_ = shortest_orphan; }
  [[nodiscard]] bool is_on() const { return shortest_orphan_.has_value(); }

  // Each version of a workload goes to one of these two, by whether it has an owner.
  void observe(const Policy& policy, const WorkloadRecord& record, const Times& times);
  void observe_child(const WorkloadRecord& record);
  // Takes what a stored object is charged from now on. `counted` is null if it does not count by itself.
  void post(const PolicyPtr& policy, const WorkloadRecord& stored, const RecordPtr& counted);
  void forget(const std::string& uid);

  MeterReading read();
  void drop_ended(Seconds older_than);

 private:
  struct Open {
    MeteredRunPtr run;
    // What the last part was made from.
    RecordPtr record;
    std::weak_ptr<const Policy> policy;
    // When the workload was seen to stop, while its own word on the time may still come.
    std::optional<Time> stopped;
    bool is_orphan = false;
  };
  // By uid. The keys point into the runs' subjects.
  using OpenRuns = std::unordered_map<std::string_view, Open>;

  [[nodiscard]] Time now() const { return std::chrono::floor<Seconds>(clock_.now()); }
  RunSizePtr size_of(const Policy& policy, const WorkloadRecord& record);
  // The workload must have no open run.
  OpenRuns::iterator begin(const Policy& policy, const WorkloadRecord& record, const Times& times);
  OpenRuns::iterator close(OpenRuns::iterator open, Time latest_end, RunOutcome outcome);
  [[nodiscard]] bool is_too_short(const Open& open, Time until) const;

  const Clock& clock_;
  std::optional<Seconds> shortest_orphan_;
  std::uint64_t serial_ = 0;
  OpenRuns open_;
  RecentValues<RunSizePtr> recent_sizes_;
  // Each with the time at which it was closed.
  std::deque<std::pair<Time, MeteredRunPtr>> ended_;
};

}  // namespace queuegate
