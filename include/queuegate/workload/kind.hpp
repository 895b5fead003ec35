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
  // The pod set's place, where * is every element; empty is the object. Absent places are skipped.
  std::string each;
  // These are relative to that place.
  std::string pod_template;
  // Multiplied. An absent one is 1, and so is a 0 in any but the first.
  Strings counts;
  // Caps the last of the counts where it is present, as completions cap parallelism.
  std::string at_most;
  // Counts only if the object's value at `when` is absent or `when_equals`.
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
  // Judged, edited and charged.
  workload,
  // Holds a template of which controllers make workloads.
  template_owner,
  // Stands between a workload and its pods, as a RayCluster does.
  intermediate_owner,
};

struct Kind {
  ApiResource api;
  Role role = Role::workload;
  std::vector<PodSetPath> pod_sets;
  // Pointers, empty where the kind lacks the field. Those of the last three may hold *.
  std::string suspend;
  std::string wall_time;
  std::string retries;
  std::string ttl;
  // Types of status conditions that mean finished.
  Strings finished_conditions;
  // Or the status field that holds one of these values.
  std::string state;
  Strings finished_states;
  // Globs of the users that make its children.
  Strings controllers;
  // For a holder: the template, and whether it is a Job's rather than a Pod's.
  std::string owned_template;
  bool makes_jobs = false;
  Position source;

  [[nodiscard]] bool is_pod() const { return api.group.empty() && api.kind == "Pod"; }
  [[nodiscard]] bool is_job() const { return api.group == "batch" && api.kind == "Job"; }
};

// Job, Pod and the holders of their templates.
const std::vector<Kind>& core_kinds();
const Kind& job_kind();
const Kind& pod_kind();

// "batch/v1" gives "batch"; "v1" gives "".
std::string_view group_of(std::string_view api_version);

}  // namespace queuegate
