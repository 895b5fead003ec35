#pragma once

#include <map>
#include <memory>
#include <string_view>

#include "queuegate/accounting/run.hpp"

namespace queuegate::accounting {

// A run that has not ended, as far as it has been counted.
//
// The leader has one for every running workload, so it is kept smaller than a Run. It shares its subject and
// its size with the ledger, and has no usage of its own until its size changes.
class OpenRun {
 public:
  OpenRun(RunSubjectPtr subject, RunSizePtr size) : subject_(std::move(subject)), size_(std::move(size)) {}
  // Goes on with a stored run, whose `ended` is the time up to which it has been counted.
  OpenRun(Run stored, RunSizePtr size);

  [[nodiscard]] const RunSubject& subject() const { return *subject_; }
  [[nodiscard]] const RunSizePtr& size() const { return size_; }
  // Its `ended` is `counted_until`.
  [[nodiscard]] Run run() const;

  void set_size(const RunSizePtr& size);
  // Adds the usage of holding the present size for a time. A negative time takes usage back.
  void add_time(Seconds time) { time_at_size_ += time; }

  Time started;
  Time counted_until;
  // These three are as in Run.
  std::optional<Seconds> wall_time;
  std::int64_t pods = 0;
  Resources resources;

  // The rest is not stored. The first two are the MeteredRun's when the run was last counted.
  std::uint64_t serial = 0;
  Time metered_start;
  // The totals had the run's time before this already.
  Time new_from;
  // Is set only while Recorder::count_open() looks for the runs that the ledger no longer has.
  bool is_metered = false;

 private:
  struct Costs {
    Usage usage;
    std::vector<BudgetCost> budgets;
  };

  [[nodiscard]] Costs costs() const;

  RunSubjectPtr subject_;
  RunSizePtr size_;
  Seconds time_at_size_{0};
  // What the run cost before `time_at_size_`. Null for nothing.
  std::shared_ptr<const Costs> earlier_;
};

// By uid. The keys point into the runs' subjects.
using OpenRuns = std::map<std::string_view, OpenRun>;

// Gives the run that `runs` has for the uid afterwards.
OpenRun& add_open_run(OpenRuns& runs, OpenRun run);

}  // namespace queuegate::accounting
