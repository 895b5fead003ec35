#include "census.hpp"

#include <algorithm>
#include <set>

#include "job_controller.hpp"

namespace queuegate::model {
namespace {

std::string subject_of(const LimitSpec& limit, const Identity& identity) {
  switch (limit.shared_by) {
    case SharedBy::everyone: break;
    case SharedBy::user: return identity.user;
    case SharedBy::ns: return identity.ns;
    case SharedBy::team: return identity.team;
  }
  return "";
}

struct OwnPods {
  int unfinished = 0;
  int active = 0;
  int succeeded = 0;
  int most_cpus = 0;

  OwnPods(const ApiServer& api, const Object& job) {
    for (const auto& [key, pod] : api.all(ObjectKind::pod)) {
      if (pod->owner_uid != job.uid) {
        continue;
      }
      succeeded += pod->succeeded ? 1 : 0;
      if (!pod->finished) {
        ++unfinished;
        active += pod->deleted_at ? 0 : 1;
        most_cpus = std::max(most_cpus, pod->cpus.value());
      }
    }
  }
};

}  // namespace

void Census::observe(const Write& write, bool enforced) {
  const Object& object = write.object();
  if (object.is_pod() && !write.before && !object.owner_uid.empty()) {
    const std::string job_name = object.json.at("/metadata/ownerReferences/0/name").str();
    origins_[object.uid] = {.job_uid = object.owner_uid,
                            .identity = api_.find(ObjectKind::job, object.identity.ns, job_name)->identity};
  }
  if (write.author == Author::user && object.is_job()) {
    const Object* old = write.before.get();
    const bool is_relabelled = old != nullptr && old->identity != object.identity;
    const bool joins_late = is_relabelled &&
                            (!old->suspended || old->started || !api_.pods_of(object).empty()) &&
                            !leaves_limit(*old, object);
    const bool is_stamped =
        object.json["spec"]["template"]["metadata"]["annotations"]["queuegate.io/queue"].exists();
    if (old == nullptr ? !enforced && !is_stamped : joins_late || (is_relabelled && !enforced)) {
      outdated_.insert(object.uid);
    }
  }
  if (write.author != Author::controller && write.before) {
    follow_labels(write, enforced);
  }
}

// A pod follows its Job's labels, but leaves no limit by an update that queuegate could have refused.
void Census::follow_labels(const Write& write, bool enforced) {
  const Object& object = write.object();

  for (const ObjectPtr& pod : object.is_job() ? api_.pods_of(object) : std::vector{write.after}) {
    Identity& identity =
        origins_.try_emplace(pod->uid, Origin{pod->uid, write.before->identity}).first->second.identity;
    const Identity& before = write.before->identity;
    const Identity& after = object.identity;
    const auto limits =
        enforced && !pod->suspended ? limits_on(identity, pod->pool) : std::vector<const LimitSpec*>();
    // An orphaned pod counts by the labels that its Job was stamped with, in warn mode too.
    const bool is_stamped =
        object.is_pod() && object.json["metadata"]["annotations"]["queuegate.io/labels"].exists();
    const bool keeps_team =
        is_stamped || std::ranges::count(limits, SharedBy::team, &LimitSpec::shared_by) > 0;
    const bool keeps_licence =
        site_.rule.licensed_only && std::ranges::count(limits, site_.rule.limits.data()) > 0;
    identity.team = keeps_team || before.team == after.team ? identity.team : after.team;
    identity.licensed =
        keeps_licence || (before.licensed == after.licensed ? identity.licensed : after.licensed);
    identity.queue = !limits.empty() || before.queue == after.queue ? identity.queue : after.queue;
    identity.user = before.user == after.user ? identity.user : after.user;
  }
}

bool Census::leaves_limit(const Object& before, const Object& after) const {
  const auto kept = limits_on(after.identity, after.pool);
  return std::ranges::any_of(limits_on(before.identity, before.pool), [&](const LimitSpec* limit) {
    return std::ranges::count(kept, limit) == 0 ||
           subject_of(*limit, before.identity) != subject_of(*limit, after.identity);
  });
}

void Census::outdate_all_stamps() {
  for (const Write& write : api_.history()) {
    if (write.object().is_job()) {
      outdated_.insert(write.object().uid);
    }
  }
}

bool Census::has_outdated_stamps(const Object& object) const {
  const auto origin = origins_.find(object.uid);
  return outdated_.contains(origin == origins_.end() ? object.uid : origin->second.job_uid);
}

const Identity& Census::identity_of(const Object& object) const {
  const auto origin = origins_.find(object.uid);
  return origin == origins_.end() ? object.identity : origin->second.identity;
}

int Census::wanted_pods_of(const Object& job) const {
  if (job.finished || job.ending || job.deleted_at) {
    return 0;
  }
  const OwnPods pods(api_, job);
  return wanted_pods(job, pods.active, pods.succeeded);
}

std::vector<Claim> Census::least_claims() const {
  std::vector<Claim> claims;
  for (const auto& [key, pod] : api_.all(ObjectKind::pod)) {
    if (!pod->finished && !has_outdated_stamps(*pod)) {
      const auto origin = origins_.find(pod->uid);
      const bool is_known = origin != origins_.end();
      claims.push_back({.uid = is_known ? origin->second.job_uid : pod->uid,
                        .identity = is_known ? &origin->second.identity : &pod->identity,
                        .pool = pod->pool,
                        .pods = 1,
                        .gpus = pod->gpus,
                        .cpus = pod->cpus.value(),
                        .released = !pod->suspended});
    }
  }
  for (const auto& [key, job] : api_.all(ObjectKind::job)) {
    if (job->finished || job->ending || job->deleted_at) {
      continue;
    }
    const OwnPods pods(api_, *job);
    const int counted = outdated_.contains(job->uid) ? 0 : pods.unfinished;
    claims.push_back({.uid = job->uid,
                      .identity = &job->identity,
                      .pool = job->pool,
                      .pods = std::max(0, wanted_pods(*job, pods.active, pods.succeeded) - counted),
                      .gpus = job->gpus,
                      .cpus = job->cpus ? *job->cpus : api_.default_cpus(job->identity.ns),
                      .released = !job->suspended});
  }
  return claims;
}

Claim Census::most_claim_of(const Object& workload) const {
  Claim claim{.uid = workload.uid,
              .identity = &identity_of(workload),
              .pool = workload.pool,
              .pods = 1,
              .gpus = workload.gpus,
              .cpus = workload.cpus ? *workload.cpus : api_.default_cpus(workload.identity.ns),
              .released = !workload.suspended};
  if (workload.is_job()) {
    // The Job's status may be late in either direction.
    const auto stated = [&workload](std::string_view count) {
      return static_cast<int>(workload.json["status"][count].integer().value_or(0));
    };
    const OwnPods pods(api_, workload);
    const int present = std::max(pods.unfinished, stated("active") + stated("terminating"));
    const int remaining = workload.completions.value_or(workload.parallelism) - stated("succeeded");
    claim.pods = std::max(present, std::min(workload.parallelism, std::max(remaining, 1)));
    claim.cpus = std::max(claim.cpus, pods.most_cpus);
    claim.released = claim.released || present > 0;
  }
  return claim;
}

std::vector<Claim> Census::most_claims() const {
  std::vector<Claim> claims;
  std::set<std::string_view> owners;
  for (const auto& [key, job] : api_.all(ObjectKind::job)) {
    if (!job->finished) {
      claims.push_back(most_claim_of(*job));
      owners.insert(job->uid);
    }
  }
  for (const auto& [key, pod] : api_.all(ObjectKind::pod)) {
    if (!pod->finished && !owners.contains(pod->owner_uid)) {
      claims.push_back(most_claim_of(*pod));
    }
  }
  return claims;
}

std::vector<const LimitSpec*> Census::limits_on(const Identity& identity, std::string_view pool) const {
  std::vector<const LimitSpec*> limits;
  const QueueSpec* queue = site_.queue(identity.queue);
  if (queue == nullptr) {
    return limits;
  }
  for (const LimitSpec& limit : queue->limits) {
    if (limit.pool.empty() || limit.pool == pool) {
      limits.push_back(&limit);
    }
  }
  for (const LimitSpec& limit : site_.rule.limits) {
    if (identity.licensed || !site_.rule.licensed_only) {
      limits.push_back(&limit);
    }
  }
  return limits;
}

bool Census::is_counted(const Object& workload) const {
  return !limits_on(workload.identity, workload.pool).empty();
}

Totals Census::totals(const std::vector<Claim>& claims) const {
  Totals totals;
  std::set<std::pair<Account, std::string_view>> jobs;
  for (const Claim& claim : claims) {
    for (const LimitSpec* limit : limits_on(*claim.identity, claim.pool)) {
      if (limit->waits && !claim.released) {
        continue;
      }
      const Account account{.limit = limit, .subject = subject_of(*limit, *claim.identity)};
      int& total = totals[account];
      switch (limit->unit) {
        case Unit::gpus: total += claim.pods * claim.gpus; break;
        case Unit::cpus: total += claim.pods * claim.cpus; break;
        case Unit::pods: total += claim.pods; break;
        case Unit::jobs: total += jobs.emplace(account, claim.uid).second ? 1 : 0; break;
      }
    }
  }
  return totals;
}

}  // namespace queuegate::model
