#include "queuegate/workload/kind.hpp"

namespace queuegate {
namespace {

Kind service_holder(std::string group, std::string kind, std::string resource) {
  return {.api = {.group = std::move(group),
                  .version = "v1",
                  .kind = std::move(kind),
                  .resource = std::move(resource)},
          .role = Role::holder,
          .held_template = "/spec/template"};
}

}  // namespace

const Kind& job_kind() {
  static const Kind job{.api = {.group = "batch", .version = "v1", .kind = "Job", .resource = "jobs"},
                        .pod_sets = {{.pod_template = "/spec/template",
                                      .counts = {"/spec/parallelism"},
                                      .at_most = "/spec/completions"}},
                        .suspend = "/spec/suspend",
                        .wall_time = "/spec/activeDeadlineSeconds",
                        .retries = "/spec/backoffLimit",
                        .ttl = "/spec/ttlSecondsAfterFinished",
                        .finished_conditions = {"Complete", "Failed"}};
  return job;
}

const Kind& pod_kind() {
  static const Kind pod{.api = {.version = "v1", .kind = "Pod", .resource = "pods"},
                        .pod_sets = {PodSetPath{}},
                        .wall_time = "/spec/activeDeadlineSeconds",
                        .state = "/status/phase",
                        .finished_states = {"Succeeded", "Failed"}};
  return pod;
}

const std::vector<Kind>& core_kinds() {
  static const std::vector<Kind> kinds{
      job_kind(),
      pod_kind(),
      {.api = {.group = "batch", .version = "v1", .kind = "CronJob", .resource = "cronjobs"},
       .role = Role::holder,
       .held_template = "/spec/jobTemplate",
       .holds_jobs = true},
      service_holder("apps", "Deployment", "deployments"),
      service_holder("apps", "ReplicaSet", "replicasets"),
      service_holder("apps", "StatefulSet", "statefulsets"),
      service_holder("apps", "DaemonSet", "daemonsets"),
      service_holder("", "ReplicationController", "replicationcontrollers")};
  return kinds;
}

std::string_view group_of(std::string_view api_version) {
  const std::size_t slash = api_version.find('/');
  return slash == std::string_view::npos ? std::string_view() : api_version.substr(0, slash);
}

}  // namespace queuegate
