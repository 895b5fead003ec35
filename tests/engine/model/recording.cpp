#include "recording.hpp"

#include <algorithm>
#include <cmath>

#include "queuegate/accounting/stored.hpp"

namespace queuegate::model {
namespace {

constexpr Seconds store_interval{7};

// The model's price of a GPU is 1 a second.
std::int64_t gpu_seconds(const accounting::Usage& usage) { return std::llround(usage.cost.approximate()); }

}  // namespace

void Recording::fail_over() {
  recorder_ = accounting::Recorder(accounting::read_recent_usage(accounting::write_recent_usage(0, stored_)));
  stored_at_.reset();
}

void Recording::run(Engine& leader, bool at_once) {
  const MeterReading reading = leader.metering().read();
  for (const MeteredRunPtr& ended : reading.ended) {
    recorder_.count_ended(*ended, TimeZone());
  }
  if (at_once || !stored_at_ || reading.time >= *stored_at_ + store_interval) {
    recorder_.count_open(reading.open, reading.time, TimeZone());
    stored_ = recorder_.recent();
    stored_at_ = reading.time;
  }
}

std::vector<accounting::Run> Recording::runs() const {
  std::vector<accounting::Run> all(stored_.latest.begin(), stored_.latest.end());
  for (const auto& [uid, open] : stored_.open) {
    all.push_back(open.run());
  }
  return all;
}

void Recording::check(const ApiServer& api) const {
  const std::vector<accounting::Run> all = runs();
  std::map<std::string, Time> last_ends;
  for (const accounting::Run& run : all) {
    if (std::exchange(last_ends[run.subject.uid], run.ended) > run.started) {
      throw Violation("no second is counted twice", "two runs of " + run.subject.name + " overlap");
    }
  }
  for (const auto& [name, job] : api.all(ObjectKind::job)) {
    if (job->started && !job->suspended && !job->identity.queue.empty() && !last_ends.contains(job->uid)) {
      throw Violation("no run is lost", job->name + " has started, and has no run");
    }
  }
  check_totals(all);
}

// A run that passes midnight and changes its size gives each of its days only a bound.
void Recording::check_totals(const std::vector<accounting::Run>& all) const {
  std::int64_t unexplained = 0;
  for (const accounting::Run& run : all) {
    unexplained += gpu_seconds(run.usage);
  }
  for (const auto& [day, table] : stored_.days) {
    accounting::Total total;
    for (const auto& [ns, rows] : table.namespaces()) {
      for (const auto& [key, row] : rows) {
        total += row;
      }
    }
    const Time from = TimeZone().at(day.start);
    const Time until = TimeZone().at(day.end());
    std::int64_t started = 0;
    std::int64_t least = 0;
    std::int64_t most = 0;
    for (const accounting::Run& run : all) {
      started += from <= run.started && run.started < until ? 1 : 0;
      least += from <= run.started && run.ended <= until ? gpu_seconds(run.usage) : 0;
      most += run.started < until && run.ended > from ? gpu_seconds(run.usage) : 0;
    }
    if (const std::int64_t counted = gpu_seconds(total.usage);
        started != total.runs || counted < least || counted > most) {
      throw Violation("the totals are the sum of the runs",
                      fmt::format("{} has {} runs and {} GPU-seconds, and not {} and {} to {}", day.str(),
                                  total.runs, counted, started, least, most));
    }
    unexplained -= gpu_seconds(total.usage);
  }
  if (unexplained != 0) {
    throw Violation("the totals are the sum of the runs", fmt::format("the runs have {} more", unexplained));
  }
}

}  // namespace queuegate::model
