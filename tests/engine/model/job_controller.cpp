#include "job_controller.hpp"

#include <algorithm>

namespace queuegate::model {
namespace {

struct PodCounts {
  std::vector<ObjectPtr> active;
  int terminating = 0;
  int succeeded = 0;

  explicit PodCounts(const std::vector<ObjectPtr>& pods) {
    for (const ObjectPtr& pod : pods) {
      if (pod->finished) {
        succeeded += pod->succeeded ? 1 : 0;
      } else if (pod->deleted_at) {
        ++terminating;
      } else {
        active.push_back(pod);
      }
    }
  }
  [[nodiscard]] int active_count() const { return static_cast<int>(active.size()); }
};

void set_condition(Value& status, std::string_view type, bool holds, Time now) {
  const auto conditions = status["conditions"].items();
  const auto found = std::ranges::find(conditions, type, [](JsonView entry) { return entry["type"].text(); });
  status.set(
      found == conditions.end() ? "/conditions/-" : fmt::format("/conditions/{}", found - conditions.begin()),
      Value::object(
          {{"type", type}, {"status", holds ? "True" : "False"}, {"lastTransitionTime", format_time(now)}}));
}

bool has_succeeded(const Object& job, const PodCounts& pods) {
  return pods.succeeded >= job.completions.value_or(1) && pods.active.empty();
}

Value status_of(const Object& job, const PodCounts& pods, bool is_past_deadline, Time now) {
  Value status = job.json["status"];
  status.put("active", pods.active_count());
  status.put("terminating", pods.terminating);
  status.put("succeeded", pods.succeeded);
  if (!job.started && !job.suspended) {
    status.put("startTime", format_time(now));
  }
  const bool succeeds = has_succeeded(job, pods);
  if (job.ending || succeeds || is_past_deadline) {
    if (!job.ending) {
      set_condition(status, succeeds ? "SuccessCriteriaMet" : "FailureTarget", true, now);
    }
    if (pods.terminating == 0) {
      set_condition(status, succeeds ? "Complete" : "Failed", true, now);
    }
  } else if (!job.deleted_at && job.suspended != job.seen_suspended) {
    set_condition(status, "Suspended", job.suspended, now);
    if (!job.suspended) {
      status.put("startTime", format_time(now));
    }
  }
  return status;
}

}  // namespace

int wanted_pods(const Object& job, int active, int succeeded) {
  if (job.completions) {
    return std::clamp(*job.completions - succeeded, 0, job.parallelism);
  }
  return succeeded > 0 ? active : job.parallelism;
}

void JobController::run() {
  if (timeline_.now() < stalled_until) {
    return;
  }
  for (const ObjectPtr& job : api_.list(ObjectKind::job)) {
    if (!job->finished) {
      sync(job);
    }
  }
}

void JobController::sync(const ObjectPtr& job) {
  const PodCounts pods(api_.pods_of(*job));
  // Kubernetes 1.34 tests the old start time of a Job that has just been resumed, too.
  const bool is_past_deadline = !job->suspended && job->started && job->wall_time &&
                                timeline_.has_come(*job->started + *job->wall_time);
  int wanted = pods.active_count();
  if (job->ending || is_past_deadline) {
    wanted = 0;
  } else if (!job->deleted_at) {
    wanted = job->suspended ? 0 : wanted_pods(*job, pods.active_count(), pods.succeeded);
  }
  for (const ObjectPtr& pod :
       std::span(pods.active).subspan(std::min<std::size_t>(wanted, pods.active.size()))) {
    api_.delete_pod(pod);
  }
  const int present = pods.active_count() + (job->replaces_terminating_pods ? 0 : pods.terminating);
  for (int count = present; count < wanted; ++count) {
    create_pod(*job);
  }
  if (timeline_.now() < silent_until) {
    return;
  }
  Value status = status_of(*job, PodCounts(api_.pods_of(*job)), is_past_deadline, timeline_.now());
  if (status.view() != job->json["status"]) {
    Value updated = job->json;
    updated.put("status", std::move(status));
    api_.update(job, std::move(updated));
  }
}

void JobController::create_pod(const Object& job) {
  Value pod = job.json["spec"]["template"];
  pod.put("apiVersion", "v1");
  pod.put("kind", "Pod");
  pod.set("/metadata/name", fmt::format("{}-{}", job.name, ++pods_made_));
  pod.set("/metadata/namespace", job.identity.ns);
  pod.set("/metadata/labels/batch.kubernetes.io~1controller-uid", job.uid);
  pod.set("/metadata/ownerReferences/-", Value::object({{"apiVersion", "batch/v1"},
                                                        {"kind", "Job"},
                                                        {"name", job.name},
                                                        {"uid", job.uid},
                                                        {"controller", true}}));
  api_.create(std::move(pod));
}

void collect_garbage(ApiServer& api) {
  for (const ObjectPtr& pod : api.list(ObjectKind::pod)) {
    if (pod->owner_uid.empty()) {
      continue;
    }
    const auto& jobs = api.all(ObjectKind::job);
    const auto owner =
        std::ranges::find_if(jobs, [&](const auto& job) { return job.second->uid == pod->owner_uid; });
    if (owner != jobs.end() && !owner->second->deleted_at) {
      continue;
    }
    if (owner != jobs.end() && owner->second->json.at("/metadata/finalizers/0").text() == "orphan") {
      Value orphan = pod->json;
      orphan.erase("/metadata/ownerReferences");
      api.update(pod, std::move(orphan));
    } else {
      api.delete_pod(pod);
    }
  }
  for (const ObjectPtr& job : api.list(ObjectKind::job)) {
    if (job->deleted_at && api.pods_of(*job).empty()) {
      api.erase(job);
    }
  }
}

}  // namespace queuegate::model
