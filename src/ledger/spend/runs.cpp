#include "spend/runs.hpp"

#include <algorithm>

namespace queuegate {

std::optional<Run> run_of(const Policy& policy, const WorkloadRecord& record) {
  if (policy.budgets.empty() || !record.started || (!record.is_running() && !record.ended)) {
    return std::nullopt;
  }
  const std::optional<Bill> bill = charges_of(policy, record).bill;
  if (!bill) {
    return std::nullopt;
  }
  return Run{.budget = bill->budget->name,
             .subject = bill->subject,
             .rate = bill->rate,
             .from = *record.started,
             .until = record.is_running() ? Time::max() : *record.ended};
}

bool Runs::observe(const Policy& policy, const WorkloadRecord& record, bool was_granted, std::uint32_t list) {
  const bool may_be_priced = !policy.budgets.empty() && record.owner_uid.empty();
  const std::optional<Bill> bill = may_be_priced ? charges_of(policy, record).bill : std::nullopt;
  if (!bill) {
    return false;
  }
  Charged& charged = runs_[record.key()];
  const bool is_new = charged.uid != record.uid;
  if (is_new) {
    charged = {.uid = record.uid};
  }
  charged.list = list;
  if (std::exchange(charged.is_finished, record.is_finished())) {
    return false;
  }
  Run& run = charged.run;
  // A run that has stopped keeps the price that it ran at.
  if (record.is_running() || is_new || record.started > charged.reported_start) {
    run.budget = bill->budget->name;
    run.subject = bill->subject;
    run.rate = bill->rate;
  }
  if (is_new && !was_granted) {
    // Spend::restore charges the time before a workload is first listed.
    charged.reported_start = record.started;
    charged.start_is_assumed = record.is_running() && !record.started;
    run.from = record.started.value_or(accounts_.now());
    run.until = record.is_running() ? Time::max()
                : record.started    ? record.ended.value_or(run.from)
                                    : run.from;
    return false;
  }
  const bool start_was_corrected = correct_start(charged, record);
  return correct_end(run, record) || start_was_corrected;
}

bool Runs::correct_start(Charged& charged, const WorkloadRecord& record) {
  Run& run = charged.run;
  const Time now = accounts_.now();
  const bool was_running = run.until == Time::max();
  if (record.started <= charged.reported_start) {
    if (record.is_running() && !was_running) {
      charged.start_is_assumed = true;
      run.from = now;
      run.until = Time::max();
    }
    return false;
  }
  charged.reported_start = record.started;
  const Time start = std::min(*record.started, now);
  Time uncharged_from = start;
  Time uncharged_until = start;
  if (std::exchange(charged.start_is_assumed, false) && start <= run.until) {
    uncharged_until = run.from;
    run.until = record.is_running() ? Time::max() : run.until;
  } else if (!was_running) {
    uncharged_from = std::max(start, run.until);
    uncharged_until = now;
    run.until = Time::max();
  }
  run.from = start;
  if (uncharged_from >= uncharged_until) {
    return false;
  }
  accounts_.account(run.budget, run.subject).add_run(run.rate, uncharged_from, uncharged_until);
  return true;
}

bool Runs::correct_end(Run& run, const WorkloadRecord& record) {
  if (record.is_running()) {
    return false;
  }
  const Time now = accounts_.now();
  run.until = std::min(run.until, now);
  // An end before the run's start belongs to an earlier run.
  if (!record.ended || *record.ended < run.from || *record.ended >= run.until) {
    return false;
  }
  accounts_.account(run.budget, run.subject).refund(run.rate, *record.ended, run.until, now);
  run.until = *record.ended;
  return true;
}

void Runs::forget_unlisted(const std::string& kind, std::uint32_t list) {
  const std::string prefix = kind + "/";
  std::erase_if(runs_,
                [&](const auto& item) { return item.second.list < list && item.first.starts_with(prefix); });
}

std::vector<Run> Runs::finished() const {
  std::vector<Run> runs;
  for (const auto& [key, charged] : runs_) {
    if (charged.is_finished && charged.run.from < charged.run.until) {
      runs.push_back(charged.run);
    }
  }
  return runs;
}

}  // namespace queuegate
