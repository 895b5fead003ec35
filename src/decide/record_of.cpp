#include "queuegate/decide/record_of.hpp"

#include "flavors/injection.hpp"
#include "flavors/suitability.hpp"
#include "queuegate/workload/stamps.hpp"
#include "record_fields.hpp"
#include "trust.hpp"

namespace queuegate {
namespace {

// The record of an object that has no pods of its own, and matters only to its owner.
std::optional<WorkloadRecord> owned_record(const Kind& kind, JsonView object, RecordRole role) {
  const std::optional<Owner> owner = controller_of(object);
  if (!owner) {
    return std::nullopt;
  }
  WorkloadRecord record = identity_of(kind, object, object["metadata"]["namespace"].text(), Time());
  record.owner_uid = owner->uid;
  record.role = role;
  return record;
}

// Most Workloads are active and belong to a kind that Kueue is known to manage. Those tell the ledger
// nothing.
std::optional<WorkloadRecord> kueue_workload_record(const Policy& policy, JsonView workload) {
  const Kind* owner = owner_kind(policy, workload);
  const JsonView active = workload["spec"]["active"];
  const bool is_active =
      !active.exists() || active.is_true() || workload["metadata"]["deletionTimestamp"].exists();
  if (owner == nullptr || owner->is_pod() || (is_active && (owner->is_job() || policy.kueue_holds(*owner)))) {
    return std::nullopt;
  }
  auto record = owned_record(kueue_workload_kind(), workload, RecordRole::kueue_workload);
  if (record && is_active) {
    record->state = WorkloadState::starting;
  }
  return record;
}

}  // namespace

std::optional<WorkloadRecord> record_of(const Policy& policy, const ClusterState& cluster, JsonView object) {
  const Kind* known = policy.kind_of(object);
  if (known == nullptr) {
    return std::nullopt;
  }
  const Kind& kind = *known;
  const std::string_view ns = object["metadata"]["namespace"].text();
  if (kind.role == Role::intermediate_owner) {
    return owned_record(kind, object, RecordRole::intermediate_owner);
  }
  if (kind.role == Role::kueue_workload) {
    return kueue_workload_record(policy, object);
  }
  if (kind.is_wrapper() && !has_own_decision(object)) {
    return checked_wrapper_record(stored_subject(policy, cluster, kind, object, ns), object);
  }
  if (kind.role == Role::template_owner ||
      (label_of(object, queue_label).empty() &&
       annotation_of(stamp_source(kind, object), stamp::queue).empty())) {
    return std::nullopt;
  }
  const Subject subject = stored_subject(policy, cluster, kind, object, ns);
  WorkloadRecord record = stored_record(subject, subject.read(object));
  record.has_lost_job = kind.is_pod() && !label_of(object, job_uid_label).empty() && !controller_of(object);
  return record;
}

std::optional<std::string> charged_through(JsonView pod) {
  if (const auto group = stamped_pod_group(pod)) {
    return pod_group_uid(pod["metadata"]["namespace"].text(), annotation_of(pod, stamp::user), group->name);
  }
  const std::string_view uid = annotation_of(pod, stamp::charged_to);
  return uid.empty() ? std::nullopt : std::optional(std::string(uid));
}

std::vector<WorkloadRecord> other_flavors(const Policy& policy, const WorkloadRecord& held) {
  const Variables variables{.ns = held.ns, .user = held.user};
  const auto queue = held.pods.size() == 1 && held.pods.front().own_demands
                         ? policy.find_queue(held.queue, variables)
                         : std::nullopt;
  if (!queue) {
    return {};
  }
  const PodSetRecord& pods = held.pods.front();
  if (queue->spec->flavors.empty() || queue->spec->flavors == pods.flavors) {
    return {};
  }
  const std::vector<const Flavor*> reach = flavors_in_reach(policy, *queue, variables);
  const Strings own = flavors_of(policy, *queue, pods);
  Resources on_one_node = pods.per_pod;
  on_one_node += pods.shared;
  std::vector<WorkloadRecord> moved;
  for (const Flavor* flavor : reach) {
    if (contains(own, flavor->name) || !node_objections(*flavor, *pods.own_demands, on_one_node).empty() ||
        !missing_label_reasons(*flavor, *pods.own_demands, reach).empty()) {
      continue;
    }
    WorkloadRecord record = held;
    PodSetRecord& on_flavor = record.pods.edit().front();
    on_flavor.flavors = {flavor->name};
    on_flavor.demands = std::make_shared<const NodeDemands>(with_flavor(policy, *flavor, *pods.own_demands));
    if (limit_objections(policy, *flavor, record).empty()) {
      moved.push_back(std::move(record));
    }
  }
  return moved;
}

}  // namespace queuegate
