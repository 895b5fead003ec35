#include "meter.hpp"

#include <algorithm>
#include <limits>

namespace queuegate::model {
namespace {

// A second of rounding, and the time for which a stopped workload's unseen pods stay charged.
constexpr double seconds_of_error = 4;

double in_seconds(Time::duration span) { return std::chrono::duration<double>(span).count(); }

}  // namespace

std::optional<Meter::Key> Meter::key_of(const Identity& identity) const {
  const QueueSpec* queue = site_.queue(identity.queue);
  if (queue == nullptr || !queue->budget) {
    return std::nullopt;
  }
  return Key{queue->budget->name, queue->budget->per_user ? identity.user : ""};
}

void Meter::accrue(Time now) {
  const double elapsed = in_seconds(now - read_at_);
  for (auto& [key, entry] : entries_) {
    entry.reading.least += entry.rates.least * elapsed;
    entry.reading.most += entry.rates.most * elapsed;
    entry.reading.error += entry.unseen_change * elapsed;
    // What was spent before a budget's start need not count.
    for (const QueueSpec& queue : site_.queues) {
      if (queue.budget && queue.budget->name == key.first && queue.budget->start > read_at_) {
        entry.reading.least = 0;
      }
    }
  }
  read_at_ = now;
}

std::map<Meter::Key, Meter::Rates> Meter::rates() const {
  std::map<Key, Rates> rates;
  if (!site_.queues[0].budget && !site_.queues[1].budget) {
    return rates;
  }
  for (const Claim& claim : census_.most_claims()) {
    if (const auto key = key_of(*claim.identity); key && claim.released) {
      rates[*key].most += claim.pods * claim.gpus;
    }
  }
  const auto& jobs = api_.all(ObjectKind::job);
  for (const auto& stored : api_.all(ObjectKind::pod)) {
    const ObjectPtr& pod = stored.second;
    const auto key = pod->started && !pod->finished ? key_of(census_.identity_of(*pod)) : std::nullopt;
    // A Job pays for the time that its deadline counts. Its pods can be older than that, if its status is
    // late.
    const auto is_owner_that_does_not_pay = [&pod](const auto& job) {
      return job.second->uid == pod->owner_uid && (job.second->suspended || !job.second->started);
    };
    if (key && !pod->deleted_at && !census_.has_outdated_stamps(*pod) &&
        std::ranges::none_of(jobs, is_owner_that_does_not_pay)) {
      rates[*key].least += pod->gpus;
    }
  }
  return rates;
}

void Meter::update(Time now) {
  accrue(now);
  std::map<Key, Rates> present = rates();
  for (const auto& [key, rate] : present) {
    entries_.try_emplace(key);
  }
  for (auto& [key, entry] : entries_) {
    const Rates rate = present[key];
    const int change =
        std::max(std::abs(rate.least - entry.rates.least), std::abs(rate.most - entry.rates.most));
    entry.reading.error += change * (seconds_of_error + in_seconds(now - leader_knew_at_));
    entry.unseen_change += change;
    entry.rates = rate;
  }
}

void Meter::leader_caught_up(Time now) {
  accrue(now);
  leader_knew_at_ = now;
  for (auto& [key, entry] : entries_) {
    entry.unseen_change = 0;
  }
}

Meter::Reading Meter::reading(const Key& key) const {
  const auto found = entries_.find(key);
  return found == entries_.end() ? Reading() : found->second.reading;
}

std::map<Meter::Key, Meter::Reading> Meter::readings() const {
  std::map<Key, Reading> all;
  for (const auto& [key, entry] : entries_) {
    all[key] = entry.reading;
  }
  return all;
}

double Meter::least_promise(const Object& workload, Time now) const {
  const QueueSpec* queue = site_.queue(workload.identity.queue);
  if (!workload.is_workload() || workload.finished || workload.deleted_at || !workload.wall_time ||
      queue == nullptr || !queue->budget ||
      (workload.suspended && (!workload.held || queue->budget->waits))) {
    return 0;
  }
  // A resume restarts the wall time.
  const Time start = workload.started && !workload.seen_suspended ? *workload.started : now;
  const int pods = workload.is_job() ? census_.wanted_pods_of(workload) : 1;
  return pods * workload.gpus * std::max(0.0, in_seconds(start + *workload.wall_time - now));
}

double Meter::least_promises(const Key& key, Time now) const {
  double sum = 0;
  for (const ObjectKind kind : {ObjectKind::job, ObjectKind::pod}) {
    for (const auto& [name, object] : api_.all(kind)) {
      sum += key_of(object->identity) == key ? least_promise(*object, now) : 0;
    }
  }
  return sum;
}

double Meter::most_promises(const Key& key) const {
  double sum = 0;
  for (const ObjectKind kind : {ObjectKind::job, ObjectKind::pod}) {
    for (const auto& [name, object] : api_.all(kind)) {
      if (!object->is_workload() || object->finished || key_of(census_.identity_of(*object)) != key) {
        continue;
      }
      // An orphaned pod has no wall time.
      if (!object->wall_time) {
        return std::numeric_limits<double>::infinity();
      }
      const Claim claim = census_.most_claim_of(*object);
      if (claim.released || !site_.queue(claim.identity->queue)->budget->waits) {
        sum += claim.pods * claim.gpus * in_seconds(*object->wall_time);
      }
    }
  }
  return sum;
}

}  // namespace queuegate::model
