#pragma once

#include <deque>
#include <map>
#include <set>
#include <span>

#include "queuegate/accounting/open_run.hpp"
#include "queuegate/accounting/totals.hpp"

namespace queuegate::accounting {

// The end of a workload's latest run.
struct KnownEnd {
  Time time;
  // Not stored: the run was counted by this Recorder, and not by an earlier leader.
  bool is_own = false;
};

// The usage of some namespaces that has not been archived yet, and all that the next leader needs in order to
// go on without counting a run twice. It is stored in one piece, so its parts always agree.
struct RecentUsage {
  // Running work has been counted up to this time.
  Time time;
  std::string time_zone;
  // Days alone. Those before `first_open_day` no longer change, and leave once they have been archived.
  UsageTables days;
  Date first_open_day;
  // A run that is neither open nor in `ends` has been counted up to this time, and no further.
  Time known_since;
  OpenRuns open;
  // By uid.
  std::map<std::string, KnownEnd> ends;
  // The runs that ended last, oldest first. The next leader writes them to the history again.
  std::deque<Run> latest;
};

// Turns what the ledger meters into runs and daily totals, starting from what an earlier leader stored. It
// has no threads and does no I/O.
class Recorder {
 public:
  explicit Recorder(RecentUsage stored = {}) : recent_(std::move(stored)) {}

  // Counts a run that has ended. nullopt: the run had been counted before.
  std::optional<Run> count_ended(const MeteredRun& metered, const TimeZone& zone);
  // Counts every open run up to the time of the reading that has them, after that reading's ended runs. Gives
  // the stored runs that the ledger no longer has, whose workloads were deleted unseen.
  std::vector<Run> count_open(std::span<const MeteredRunPtr> open, Time now, const TimeZone& zone);

  // Whether count_open() would close a day.
  [[nodiscard]] bool has_day_to_close(Time now, const TimeZone& zone) const;
  // A day that no longer changes, to be archived and then dropped.
  [[nodiscard]] std::optional<Period> closed_day() const;
  void drop_day(Period day) { recent_.days.erase(day); }
  void keep_latest(std::size_t count);
  // The namespaces whose totals have changed since the last call.
  std::set<std::string> take_changed() { return std::exchange(changed_, {}); }

  [[nodiscard]] const RecentUsage& recent() const { return recent_; }

 private:
  OpenRun* follow(const MeteredRun& metered, Time now);
  [[nodiscard]] Time start_of(const MeteredRun& metered) const;
  OpenRun* begin(const MeteredRun& metered);
  void move_start(OpenRun& open, const MeteredRun& metered);
  // Each of these two takes usage back if `until` comes before `from`.
  void count_parts(OpenRun& open, const MeteredRun& metered, Time from, Time until);
  void count(OpenRun& open, const RunSizePtr& size, Time from, Time until);
  void add_total(const RunSubject& subject, Time time, const Total& total);
  Run close(const std::string& uid, RunOutcome outcome);
  Run close_unseen(const std::string& uid, Time latest_end);

  RecentUsage recent_;
  TimeZone zone_;
  std::set<std::string> changed_;
  // The stored runs that turned out to be over when their workloads were seen running again.
  std::vector<Run> replaced_;
};

}  // namespace queuegate::accounting
