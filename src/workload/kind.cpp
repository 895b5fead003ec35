#include "queuegate/workload/kind.hpp"

namespace queuegate {
namespace {

Kind service_kind(std::string group, std::string kind, std::string resource) {
  return {.api = {.group = std::move(group),
                  .version = "v1",
                  .kind = std::move(kind),
                  .resource = std::move(resource)},
          .role = Role::template_owner,
          .owned_template = "/spec/template"};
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
       .role = Role::template_owner,
       .owned_template = "/spec/jobTemplate",
       .makes_jobs = true},
      service_kind("apps", "Deployment", "deployments"),
      service_kind("apps", "ReplicaSet", "replicasets"),
      service_kind("apps", "StatefulSet", "statefulsets"),
      service_kind("apps", "DaemonSet", "daemonsets"),
      service_kind("", "ReplicationController", "replicationcontrollers")};
  return kinds;
}

std::string_view group_of(std::string_view api_version) {
  const std::size_t slash = api_version.find('/');
  return slash == std::string_view::npos ? std::string_view() : api_version.substr(0, slash);
}

}  // namespace queuegate
