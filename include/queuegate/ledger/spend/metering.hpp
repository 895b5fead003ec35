#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "queuegate/base/text/text.hpp"
#include "queuegate/base/units/money.hpp"
#include "queuegate/base/units/resources.hpp"

// What the ledger sees of each run: one stretch of running time of one workload. Times are whole seconds.
namespace queuegate {

// Whose run it is, as that stood when the run began.
struct RunSubject {
  Name ns;
  // As WorkloadRecord::kind.
  Name kind;
  std::string name;
  std::string uid;
  Name user;
  Name group;
  Name queue;
  // The flavors of a workload that has several are joined by commas.
  Name flavors;
  // Only those that the Settings names for accounting.
  Labels labels;
  Time submitted;

  bool operator==(const RunSubject&) const = default;
};

enum class RunOutcome : std::uint8_t { succeeded, failed, suspended, deleted, unknown };

// What an hour takes from one account of a budget.
struct AccountRate {
  std::string budget;
  std::string subject;
  Rate rate;

  bool operator==(const AccountRate&) const = default;
};

// What a run holds at one time, and the price of an hour of that.
struct RunSize {
  std::int64_t pods = 0;
  Resources resources;
  // By the CostModel that the Settings names for accounting.
  Rate rate;
  std::vector<AccountRate> budgets;

  bool operator==(const RunSize&) const = default;
};

// Each running workload has a subject and a size, so all that count its run share them.
using RunSubjectPtr = std::shared_ptr<const RunSubject>;
using RunSizePtr = std::shared_ptr<const RunSize>;

struct RunPart {
  Time from;
  RunSizePtr size;
};

struct MeteredRun {
  // Tells the runs of one ledger apart, and is never 0.
  std::uint64_t serial = 0;
  RunSubjectPtr subject;
  std::optional<Seconds> wall_time;
  // The start and the end may be corrected until the run is given as ended.
  Time start;
  std::optional<Time> end;
  RunOutcome outcome = RunOutcome::unknown;
  // The start is the object's own word, and not just when the ledger saw the workload running.
  bool start_is_reported = false;
  // The run was under way or over when the ledger first saw the workload, so it may have been counted before.
  bool was_found = false;
  // Never empty. Each part holds until the next. Old parts are dropped, so the first reaches back to the
  // start.
  std::vector<RunPart> parts;
};

using MeteredRunPtr = std::shared_ptr<const MeteredRun>;

struct MeterReading {
  Time time;
  // The runs that have ended since the last reading, in the order of their ends.
  std::vector<MeteredRunPtr> ended;
  std::vector<MeteredRunPtr> open;
};

// A child whose owner is gone counts by itself. Pods that merely take their grace period to end get no runs.
inline constexpr Seconds shortest_orphan_run{60};

class LedgerState;

// A handle, which is valid for as long as its Ledger and is safe to share between threads.
class Metering {
 public:
  explicit Metering(LedgerState& state) : state_(&state) {}

  // A ledger keeps no runs until this call, which must come before it observes a workload.
  void start(Seconds shortest_orphan = shortest_orphan_run) const;
  // Takes time that grows with the number of running workloads.
  [[nodiscard]] MeterReading read() const;
  // For a follower, which keeps ended runs only in case the leader dies before it has stored them.
  void drop_ended(Seconds older_than) const;

 private:
  LedgerState* state_;
};

}  // namespace queuegate
