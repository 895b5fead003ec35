#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "queuegate/decide/decide.hpp"
#include "queuegate/workload/workload.hpp"

namespace queuegate {

enum class Origin : std::uint8_t {
  // A person submitted this very object.
  person,
  // It stands for what a holder's template will become.
  owner_template,
  // A controller made it of a holder's template.
  template_child,
};

// Who and what a decision is about: the part that no edit changes.
struct Subject {
  const Policy& policy;
  const ClusterState& cluster;
  const Kind& kind;
  // Its names, user, groups and submitted kind; nothing yet of its queue or its pods.
  WorkloadRecord identity;
  Origin origin = Origin::person;
  Stage stage = Stage::submitted;
  // Of a template: the holder, and the pointer to the template in it.
  JsonView template_owner;
  std::string template_pointer;
  // Whose access to the queue counts.
  std::string applicant;
  Strings applicant_groups;
  bool namespace_assumed = false;

  [[nodiscard]] Variables variables() const { return {.ns = identity.ns, .user = identity.user}; }
  [[nodiscard]] Workload read(JsonView object) const;
  // A pod of a Deployment or the like, which runs for as long as it is wanted.
  [[nodiscard]] bool is_service() const { return origin != Origin::person && kind.is_pod(); }
  // "the Job", "the CronJob's Job".
  [[nodiscard]] std::string noun() const;
  // A pointer into the workload as one into what was submitted.
  [[nodiscard]] std::string submitted_pointer(std::string_view pointer) const {
    return template_pointer + std::string(pointer);
  }
  // Offline, names the flag that was not given, to follow a fix; else empty.
  [[nodiscard]] std::string missing_flags(bool needs_namespace, bool needs_user) const;
};

// Where in what was submitted a finding on the workload's size belongs.
std::string size_pointer(const Subject& subject, const Workload& workload);

// The names of an object, and its time of creation or else `now`.
WorkloadRecord identity_of(const Kind& kind, JsonView object, std::string_view ns, Time now);

// Of a workload that is stored, as its stamps have it.
Subject stored_subject(const Policy& policy, const ClusterState& cluster, const Kind& kind, JsonView object,
                       std::string_view ns);

// It has been through a decision of its own, unlike a child or a workload older than queuegate.
bool has_own_decision(JsonView object);

// The object itself, but for a child Job, whose stamps came down to it in its pod template.
JsonView stamp_source(const Kind& kind, JsonView object);

}  // namespace queuegate
