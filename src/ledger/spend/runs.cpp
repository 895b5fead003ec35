#include "spend/runs.hpp"

#include <algorithm>

namespace queuegate {
namespace {

// Long enough for a follower to take over from a leader that died before it saw a deletion.
constexpr std::chrono::minutes deleted_run_lifetime{2};
// A run that is first seen this long after its end is not counted anyway.
constexpr std::chrono::minutes ended_child_lifetime{10};

std::vector<AccountRate> rates_of(const Policy& policy, const WorkloadRecord& record) {
  return policy.budgets.empty() ? std::vector<AccountRate>() : account_rates(charges_of(policy, record));
}

}  // namespace

std::optional<PricedRun> run_of(const Policy& policy, const WorkloadRecord& record) {
  if (!record.started || (!record.is_running() && !record.ended)) {
    return std::nullopt;
  }
  PricedRun run{.rates = rates_of(policy, record),
                .from = *record.started,
                .until = record.is_running() ? Time::max() : *record.ended};
  return run.rates.empty() ? std::nullopt : std::optional(std::move(run));
}

bool Runs::observe(const Policy& policy, const WorkloadRecord& record, Past past, std::uint32_t list) {
  if (!record.owner_uid.empty() || !record.is_charged()) {
    meter_.observe_child(record);
    note_ended_child(record);
    return false;
  }
  const bool is_orphan = past == Past::unknown && record.has_lost_job;
  past = is_orphan || ended_children_.contains(record.uid) ? Past::counts_from_now : past;
  std::vector<AccountRate> rates = rates_of(policy, record);
  if (rates.empty() && !meter_.is_on()) {
    return false;
  }
  const std::size_t uid_hash = std::hash<std::string>()(record.uid);
  Charged& charged = runs_[record.key()];
  const bool is_new = charged.uid_hash != uid_hash;
  if (is_new) {
    charged = {.uid_hash = uid_hash};
  }
  charged.list = list;
  if (std::exchange(charged.is_finished, record.is_finished())) {
    return false;
  }
  PricedRun& run = charged.run;
  // A run that has stopped keeps the price that it ran at.
  if (record.is_running() || run.rates.empty() || record.started > charged.reported_start) {
    run.rates = std::move(rates);
  }
  const bool was_found = is_new && past != Past::granted;
  Change change = was_found ? take_first_sight(charged, record, past) : correct_start(charged, record);
  change.is_correction = (!was_found && correct_end(charged, record)) || change.is_correction;
  meter_.observe(policy, record,
                 {.from = run.from,
                  .until = run.until == Time::max() ? std::nullopt : std::optional(run.until),
                  .start_is_reported = charged.reported_start == run.from,
                  .is_new = change.is_new_run,
                  .was_found = was_found});
  return change.is_correction;
}

void Runs::note_ended_child(const WorkloadRecord& record) {
  const Time now = accounts_.now();
  const Time oldest = now - ended_child_lifetime;
  for (auto& by_time = ended_children_by_time_; !by_time.empty() && by_time.front().first < oldest;
       by_time.pop_front()) {
    ended_children_.erase(by_time.front().second);
  }
  if (record.is_finished() && record.ended >= oldest && ended_children_.insert(record.uid).second) {
    ended_children_by_time_.emplace_back(now, record.uid);
  }
}

// Spend::restore charges the time before a workload is first listed.
Runs::Change Runs::take_first_sight(Charged& charged, const WorkloadRecord& record, Past past) {
  PricedRun& run = charged.run;
  const std::optional<Time> start = past == Past::counts_from_now ? std::nullopt : record.started;
  charged.reported_start = record.started;
  charged.start_is_assumed = record.is_running() && !record.started;
  run.from = start.value_or(accounts_.now());
  run.assumed_start = charged.start_is_assumed ? run.from : Time::max();
  if (record.is_running()) {
    run.until = Time::max();
    return {.is_new_run = true};
  }
  run.until = start ? record.ended.value_or(run.from) : run.from;
  return {.is_new_run = start && record.ended >= start};
}

Runs::Change Runs::correct_start(Charged& charged, const WorkloadRecord& record) {
  PricedRun& run = charged.run;
  const Time now = accounts_.now();
  const bool was_running = run.until == Time::max();
  if (!record.started || record.started <= charged.reported_start) {
    if (record.is_running() && !was_running) {
      charged.start_is_assumed = true;
      run.from = run.assumed_start = now;
      run.until = Time::max();
      return {.is_new_run = true};
    }
    return {};
  }
  charged.reported_start = record.started;
  const Time start = std::min(*record.started, now);
  if (std::exchange(charged.start_is_assumed, false) && start <= run.until) {
    const Time assumed = std::exchange(run.from, start);
    return {.is_correction = correct(charged, start, assumed)};
  }
  const Time uncharged_from = was_running ? now : std::min(std::max(start, run.until), now);
  run.from = was_running ? start : uncharged_from;
  run.until = run.assumed_start = Time::max();
  return {.is_new_run = true, .is_correction = correct(charged, uncharged_from, now)};
}

bool Runs::correct_end(Charged& charged, const WorkloadRecord& record) {
  PricedRun& run = charged.run;
  if (record.is_running()) {
    return false;
  }
  run.until = std::min(run.until, accounts_.now());
  // An end before the run's start belongs to an earlier run.
  if (!record.ended || *record.ended < run.from || *record.ended >= run.until) {
    return false;
  }
  return correct(charged, std::exchange(run.until, *record.ended), *record.ended);
}

bool Runs::correct(const Charged& charged, Time from, Time until) {
  const PricedRun& run = charged.run;
  from = std::max(from, charged.repriced_at);
  until = std::max(until, charged.repriced_at);
  if (from == until) {
    return false;
  }
  for (const auto& [budget, subject, rate] : run.rates) {
    SpendAccount& account = accounts_.account(budget, subject);
    if (from < until) {
      account.add_run(rate, from, until);
    } else {
      account.refund(rate, until, from, accounts_.now());
    }
  }
  return !run.rates.empty();
}

void Runs::reprice(const Policy& policy, const WorkloadRecord& record) {
  const auto found = record.is_running() && record.owner_uid.empty() ? runs_.find(record.key()) : runs_.end();
  if (found == runs_.end()) {
    return;
  }
  if (std::vector<AccountRate> rates = rates_of(policy, record); rates != found->second.run.rates) {
    found->second.run.rates = std::move(rates);
    found->second.repriced_at = accounts_.now();
  }
}

void Runs::forget(const std::string& key) {
  const auto found = runs_.find(key);
  if (found == runs_.end()) {
    return;
  }
  const Time now = accounts_.now();
  if (PricedRun& run = found->second.run; !run.rates.empty() && run.until > now - deleted_run_lifetime) {
    run.until = std::min(run.until, now);
    deleted_.emplace_back(now, std::move(run));
  }
  runs_.erase(found);
  while (!deleted_.empty() && deleted_.front().first + deleted_run_lifetime < now) {
    deleted_.pop_front();
  }
}

void Runs::forget_unlisted(const std::string& kind, std::uint32_t list) {
  const std::string prefix = kind + "/";
  std::erase_if(runs_,
                [&](const auto& item) { return item.second.list < list && item.first.starts_with(prefix); });
}

std::vector<PricedRun> Runs::ended() const {
  std::vector<PricedRun> runs;
  const auto add = [&runs](const PricedRun& run) {
    // A run of under a second has no length, but a checkpoint of that second includes the run's rate.
    if (!run.rates.empty() && (run.from < run.until || run.assumed_start == run.until)) {
      runs.push_back(run);
    }
  };
  for (const auto& [key, charged] : runs_) {
    if (charged.is_finished || (!charged.reported_start && charged.run.until != Time::max())) {
      add(charged.run);
    }
  }
  for (const auto& [time, run] : deleted_) {
    add(run);
  }
  return runs;
}

Time Runs::assumed_start_of(const WorkloadRecord& record) const {
  const auto found = runs_.find(record.key());
  return found == runs_.end() ? Time::max() : found->second.run.assumed_start;
}

}  // namespace queuegate
