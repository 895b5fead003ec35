#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/json/json.hpp"
#include "queuegate/base/text/text.hpp"
#include "queuegate/base/units/resources.hpp"

namespace queuegate {

// Where a kind keeps one sort of pod. All paths are JSON Pointers.
struct PodSetPath {
  // Where the pod set is. A * stands for every element, and an empty pointer for the object itself. A pod set
  // that is absent is skipped.
  std::string each;
  // The template, the counts and `at_most` are relative to `each`.
  std::string pod_template;
  // The counts are multiplied. An absent count is 1, and so is a 0 in any count but the first.
  Strings counts;
  // Caps the last of the counts where it is present, as completions cap parallelism.
  std::string at_most;
  // The pod set counts only if the object's value at `when` is absent or equals `when_equals`.
  std::string when;
  std::string when_equals;
  // What one pod asks for when the template is absent and the kind's controller makes its own.
  Resources default_requests;
};

struct ApiResource {
  std::string group;
  std::string version;
  std::string kind;
  std::string resource;

  // "batch/v1", "v1".
  [[nodiscard]] std::string api_version() const { return group.empty() ? version : group + "/" + version; }
  bool operator==(const ApiResource&) const = default;
};

enum class Role : std::uint8_t {
  // The object is decided on, edited and charged.
  workload,
  // The object has a template from which a controller makes workloads, as a CronJob has.
  template_owner,
  // The object stands between a workload and its pods, as a RayCluster does.
  intermediate_owner,
};

struct Kind {
  ApiResource api;
  Role role = Role::workload;
  std::vector<PodSetPath> pod_sets;
  // These four are pointers, and are empty where the kind lacks the field. The last three may have a *.
  std::string suspend;
  std::string wall_time;
  std::string retries;
  std::string ttl;
  // Types of status conditions that mean finished.
  Strings finished_conditions;
  // The workload has also finished when the field at `state` has one of the `finished_states`.
  std::string state;
  Strings finished_states;
  // Globs of the users that make the kind's children.
  Strings controllers;
  // For a template owner: where the template is, and whether it is a Job's rather than a Pod's.
  std::string owned_template;
  bool makes_jobs = false;
  Position source;

  [[nodiscard]] bool is_pod() const { return api.group.empty() && api.kind == "Pod"; }
  [[nodiscard]] bool is_job() const { return api.group == "batch" && api.kind == "Job"; }
};

// Job, Pod, and the kinds that own templates of those two.
const std::vector<Kind>& core_kinds();
const Kind& job_kind();
const Kind& pod_kind();

// "batch/v1" gives "batch"; "v1" gives "".
std::string_view group_of(std::string_view api_version);

}  // namespace queuegate
