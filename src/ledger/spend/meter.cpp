#include "spend/meter.hpp"

#include <algorithm>

#include "state.hpp"

namespace queuegate {
namespace {

// How long a suspended workload's controller is given to report when it stopped the workload.
constexpr Seconds settling_time{5};
// The leader reads every run once a minute, and a follower needs no more than the last leader left unread.
constexpr std::chrono::minutes part_lifetime{15};
// Bounds the memory of a replica whose runs nobody reads.
constexpr std::size_t most_ended_runs = 500'000;

RunSubjectPtr run_subject(const Policy& policy, const WorkloadRecord& record) {
  const AccountingSettings& accounting = policy.settings.accounting;
  RunSubject subject{.ns = record.ns,
                     .kind = record.kind,
                     .name = record.name,
                     .uid = record.uid,
                     .user = record.user,
                     .group = accounting.group_of(record.groups),
                     .queue = record.queue,
                     .submitted = record.created};
  const auto queue = policy.find_queue(record.queue, {.ns = record.ns, .user = record.user});
  Strings flavors;
  for (const PodSetRecord& pods : record.pods) {
    for (const std::string& flavor : queue ? flavors_of(policy, *queue, pods) : pods.flavors) {
      add_once(flavors, flavor);
    }
  }
  subject.flavors = join(flavors, ",");
  for (const auto& [key, value] : record.labels) {
    if (contains(accounting.labels, key)) {
      subject.labels.emplace(key, value);
    }
  }
  return std::make_shared<const RunSubject>(std::move(subject));
}

RunSize run_size(const Policy& policy, const WorkloadRecord& record) {
  RunSize size{.pods = record.pod_count(), .resources = record.total()};
  if (policy.cost_models.empty()) {
    return size;
  }
  const Charges charges = charges_of(policy, record);
  size.budgets = account_rates(charges);
  if (const auto model = policy.cost_models.find(policy.settings.accounting.cost_model);
      model != policy.cost_models.end()) {
    size.rate = rate_of(policy, model->second, charges.queue, record);
  }
  return size;
}

RunOutcome outcome_of(const WorkloadRecord& record) {
  if (record.is_finished() && !record.failed) {
    // A pod group just ends when its last member does.
    return record.role == RecordRole::pod_group ? RunOutcome::unknown : RunOutcome::succeeded;
  }
  if (record.deleting) {
    return RunOutcome::deleted;
  }
  return record.failed ? RunOutcome::failed : RunOutcome::suspended;
}

// A run that has been handed out is never changed, because its reader does not hold the ledger's lock.
MeteredRun& changed_copy(MeteredRunPtr& run) {
  auto copy = std::make_shared<MeteredRun>(*run);
  run = copy;
  return *copy;
}

}  // namespace

std::vector<AccountRate> account_rates(const Charges& charges) {
  std::vector<AccountRate> rates;
  rates.reserve(charges.bills.size());
  for (const Bill& bill : charges.bills) {
    rates.push_back({.budget = bill.budget->name, .subject = bill.subject, .rate = bill.rate});
  }
  return rates;
}

RunSizePtr Meter::size_of(const Policy& policy, const WorkloadRecord& record) {
  return recent_sizes_.share(std::make_shared<const RunSize>(run_size(policy, record)));
}

Meter::OpenRuns::iterator Meter::begin(const Policy& policy, const WorkloadRecord& record,
                                       const Times& times) {
  auto run = std::make_shared<const MeteredRun>(
      MeteredRun{.serial = ++serial_,
                 .subject = run_subject(policy, record),
                 .wall_time = record.wall_time,
                 .start = times.from,
                 .start_is_reported = times.start_is_reported,
                 .was_found = times.was_found,
                 .parts = {{.from = now(), .size = size_of(policy, record)}}});
  const std::string_view uid = run->subject->uid;
  return open_.emplace(uid, Open{.run = std::move(run)}).first;
}

bool Meter::is_too_short(const Open& open, Time until) const {
  return open.is_orphan && until - open.run->start < shortest_orphan_.value_or(Seconds{0});
}

Meter::OpenRuns::iterator Meter::close(OpenRuns::iterator open, Time latest_end, RunOutcome outcome) {
  MeteredRun& run = changed_copy(open->second.run);
  run.outcome = run.end ? run.outcome : outcome;
  run.end = std::max(run.start, std::min(run.end.value_or(latest_end), latest_end));
  if (!is_too_short(open->second, *run.end)) {
    ended_.emplace_back(now(), open->second.run);
  }
  if (ended_.size() > most_ended_runs) {
    ended_.pop_front();
  }
  return open_.erase(open);
}

void Meter::observe(const Policy& policy, const WorkloadRecord& record, const Times& times) {
  if (!is_on()) {
    return;
  }
  auto open = open_.find(record.uid);
  if (times.is_new) {
    if (open != open_.end()) {
      close(open, times.from, RunOutcome::suspended);
    }
    open = begin(policy, record, times);
  } else if (open == open_.end()) {
    return;
  }
  const MeteredRun& known = *open->second.run;
  if (known.start != times.from || known.end != times.until || known.wall_time != record.wall_time ||
      known.start_is_reported != times.start_is_reported) {
    MeteredRun& run = changed_copy(open->second.run);
    run.outcome = run.end ? run.outcome : outcome_of(record);
    run.start = times.from;
    run.end = times.until;
    run.start_is_reported = times.start_is_reported;
    run.wall_time = record.wall_time;
  }
  if (!times.until) {
    open->second.stopped.reset();
  } else if (record.is_finished() || record.ended >= times.from) {
    close(open, *times.until, outcome_of(record));
  } else if (!open->second.stopped) {
    open->second.stopped = now();
  }
}

void Meter::observe_child(const WorkloadRecord& record) {
  if (const auto open = record.is_running() ? open_.end() : open_.find(record.uid); open != open_.end()) {
    close(open, now(), outcome_of(record));
  }
}

void Meter::post(const PolicyPtr& policy, const WorkloadRecord& stored, const RecordPtr& counted) {
  if (!is_on()) {
    return;
  }
  auto open = open_.find(stored.uid);
  const bool is_running = counted && counted->is_running();
  if (open == open_.end() && is_running) {
    open = begin(*policy, *counted, {.from = now(), .was_found = true});
    open->second.is_orphan = !stored.owner_uid.empty();
  } else if (open != open_.end() && !counted) {
    close(open, now(), RunOutcome::unknown);
  }
  if (!is_running || (open->second.record == counted && open->second.policy.lock() == policy)) {
    return;
  }
  open->second.record = counted;
  open->second.policy = policy;
  RunSizePtr size = size_of(*policy, *counted);
  if (*size == *open->second.run->parts.back().size) {
    return;
  }
  std::vector<RunPart>& parts = changed_copy(open->second.run).parts;
  if (parts.back().from >= now()) {
    parts.pop_back();
  }
  parts.push_back({.from = now(), .size = std::move(size)});
  while (parts.size() > 1 && parts[1].from + part_lifetime < now()) {
    parts.erase(parts.begin());
  }
}

void Meter::forget(const std::string& uid) {
  if (const auto open = open_.find(uid); open != open_.end()) {
    close(open, now(), RunOutcome::deleted);
  }
}

MeterReading Meter::read() {
  MeterReading reading{.time = now()};
  reading.open.reserve(open_.size());
  for (auto open = open_.begin(); open != open_.end();) {
    if (const std::optional<Time> stopped = open->second.stopped;
        stopped && *stopped + settling_time <= now()) {
      open = close(open, now(), RunOutcome::suspended);
      continue;
    }
    if (!is_too_short(open->second, reading.time)) {
      reading.open.push_back(open->second.run);
    }
    ++open;
  }
  for (auto& [closed, run] : std::exchange(ended_, {})) {
    reading.ended.push_back(std::move(run));
  }
  return reading;
}

void Meter::drop_ended(Seconds older_than) {
  while (!ended_.empty() && ended_.front().first + older_than < now()) {
    ended_.pop_front();
  }
}

void Metering::start(Seconds shortest_orphan) const {
  const auto lock = state_->lock();
  state_->accounts.meter.start(shortest_orphan);
}

MeterReading Metering::read() const {
  const auto lock = state_->lock();
  return state_->accounts.meter.read();
}

void Metering::drop_ended(Seconds older_than) const {
  const auto lock = state_->lock();
  state_->accounts.meter.drop_ended(older_than);
}

}  // namespace queuegate
