#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "queuegate/base/text/concat.hpp"
#include "queuegate/decide/decide.hpp"
#include "queuegate/workload/pod_group.hpp"
#include "queuegate/workload/workload.hpp"

namespace queuegate {

enum class Origin : std::uint8_t {
  // A person submitted this very object.
  person,
  // The object stands for what a template will become.
  owner_template,
  // A controller made the object from a template.
  template_child,
  // An operator made the object for a wrapper.
  wrapper_child,
};

// Who and what a decision is about: the part that no edit changes.
struct Subject {
  const Policy& policy;
  const ClusterState& cluster;
  const Kind& kind;
  // The object's names, user, groups and submitted kind, with nothing yet of its queue or its pods.
  WorkloadRecord identity;
  Origin origin = Origin::person;
  Stage stage = Stage::submitted;
  // Only for a template: its owner, and the pointer to the template in that owner.
  JsonView template_owner;
  std::string template_pointer;
  // The user whose access to the queue is checked.
  std::string applicant;
  Strings applicant_groups;
  bool namespace_assumed = false;
  // For a new object: the wrapper, pod group or driver pod from which it takes its queue. Null for most.
  RecordPtr parent;
  // For a new object whose identity has an `owner_uid`: the workload that is charged for it, if that exists.
  RecordPtr charged_owner;
  std::optional<PodGroup> pod_group;
  // The object is a wrapper that is only checked. Its children get the edits, and are charged.
  bool is_only_checked = false;
  // The object's wrapper was tested against the labels and annotations that the object's queue requires.
  bool was_checked_as_wrapper = false;
  // The object is stored, and Kueue would refuse to let it gain queuegate's gate.
  bool is_too_late_for_kueue_gate = false;

  [[nodiscard]] Variables variables() const { return {.ns = identity.ns, .user = identity.user}; }
  [[nodiscard]] Workload read(JsonView object) const;
  // A pod of a Deployment or the like, which runs for as long as it is wanted.
  [[nodiscard]] bool is_service() const {
    return kind.is_pod() && (origin == Origin::owner_template || origin == Origin::template_child);
  }
  // A wrapper has been admitted and is charged for the object, which therefore never waits in the line.
  [[nodiscard]] bool is_covered() const { return !identity.owner_uid.empty() && !pod_group; }
  // Whether the wall time of the object's wrapper, or else of its children, is the one that counts.
  [[nodiscard]] bool has_wall_time_elsewhere() const {
    return is_only_checked || (is_covered() && (!charged_owner || charged_owner->wall_time));
  }
  [[nodiscard]] bool is_under_kueue() const { return policy.kueue_manages(kind); }
  // "the Job", "the CronJob's Job".
  [[nodiscard]] std::string noun() const;
  // Turns a pointer into the workload into a pointer into the object that was submitted.
  [[nodiscard]] std::string submitted_pointer(std::string_view pointer) const {
    return concat({template_pointer, pointer});
  }
  // Text to append to a fix, which names a flag that an offline command was not given. Usually empty.
  [[nodiscard]] std::string missing_flags(bool needs_namespace, bool needs_user) const;
};

// Where in what was submitted a finding on the workload's size belongs.
std::string size_pointer(const Subject& subject, const Workload& workload);

// The names of an object, and its time of creation or else `now`.
WorkloadRecord identity_of(const Kind& kind, JsonView object, std::string_view ns, Time now);

// The subject of a stored workload, read from its stamps.
Subject stored_subject(const Policy& policy, const ClusterState& cluster, const Kind& kind, JsonView object,
                       std::string_view ns);

// The uid of the owner that is charged in a stored object's place while the ledger has that owner. Usually
// empty.
std::string charged_owner_uid(const Policy& policy, const Kind& kind, JsonView object);

// False for a child that passes, and for a workload that is older than queuegate, exempt or submitted in warn
// mode.
bool has_own_decision(JsonView object);

// Where the stamps are read from: the object itself, except for a child Job, which got them in its pod
// template.
JsonView stamp_source(const Kind& kind, JsonView object);

}  // namespace queuegate
