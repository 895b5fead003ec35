// The part of NodePlanner that accounts for released workloads: their bound pods, and the pods that are not
// bound or not even created yet.
#include <algorithm>
#include <utility>

#include "nodes/node_planner.hpp"
#include "queuegate/schedule/schedule.hpp"

namespace queuegate::schedule {
namespace {

// A pod does not say which pod set it belongs to. `unfilled` counts the pods that each set still lacks. The
// guess is an unfilled set of the pod's size, or else the first unfilled set.
std::size_t pod_set_index(const ClusterPod& pod, const WorkloadRecord& record,
                          const std::vector<std::int64_t>& unfilled) {
  std::optional<std::size_t> open;
  for (std::size_t index = 0; unfilled.size() > 1 && index < unfilled.size(); ++index) {
    if (unfilled[index] <= 0) {
      continue;
    }
    if (with_pod_slot(record.pods[index].on_node()) == pod.request) {
      return index;
    }
    open = open.value_or(index);
  }
  return open.value_or(0);
}

}  // namespace

void NodePlanner::add_bound_pod(const ClusterPod& pod, const WorkloadRecord* workload) {
  NodeCapacity* node = capacities_.find(pod.node);
  if (node == nullptr) {
    return;
  }
  if (pod.lifetime == PodLifetime::permanent) {
    node->empty -= pod.request;
    node->capacity.take_for_good(pod.request);
    return;
  }
  const auto end =
      sooner(pod.deadline, workload == nullptr ? std::nullopt : end_of(*workload, snapshot_.time));
  capacities_.take(*node,
                   {.amount = pod.request, .end = end, .lifetime = pod.lifetime, .priority = pod.priority});
}

std::vector<NodePlanner::Released> NodePlanner::add_pods(const NodeTable& table) {
  std::vector<Released> workloads;
  for (const RecordPtr& record : snapshot_.workloads) {
    if (record->is_released() && !record->pods.empty()) {
      workloads.push_back({.record = record.get()});
    }
  }
  std::ranges::sort(workloads, {},
                    [](const Released& one) { return std::tie(one.record->created, one.record->uid); });
  std::unordered_map<std::string_view, Released*> by_uid;
  by_uid.reserve(workloads.size());
  plan_.pending_bindings.reserve(workloads.size());
  for (Released& released : workloads) {
    by_uid.emplace(released.record->uid, &released);
  }
  for (const auto& pod : table.pods) {
    const auto found = table.find_workload_of(*pod, by_uid);
    Released* released = found == by_uid.end() ? nullptr : found->second;
    if (released != nullptr) {
      (pod->node.empty() ? released->unbound : released->bound).push_back(pod.get());
    }
    add_bound_pod(*pod, released == nullptr ? nullptr : released->record);
  }
  return workloads;
}

PendingBinding& NodePlanner::binding_of(const Released& released) {
  const WorkloadRecord& record = *released.record;
  PendingBinding binding{.since = released.unbound.empty() ? record.created : snapshot_.time};
  if (const auto known = previous_.pending_bindings.find(record.uid);
      known != previous_.pending_bindings.end()) {
    binding = known->second;
  }
  if (std::exchange(binding.unschedulable, false)) {
    binding.since = snapshot_.time;
  }
  binding.end = end_of(record, snapshot_.time);
  binding.since = std::max(binding.since, record.started.value_or(binding.since));
  for (const ClusterPod* pod : released.unbound) {
    binding.since = std::max(binding.since, pod->created);
  }
  binding.was_fully_bound = binding.was_fully_bound || std::ssize(released.bound) >= record.pod_count();
  return plan_.pending_bindings[record.uid] = std::move(binding);
}

UnboundPodSets NodePlanner::unbound_pod_sets(const Released& released, bool was_fully_bound) {
  const WorkloadRecord& record = *released.record;
  std::vector<std::int64_t> unfilled;
  for (const PodSetRecord& pod_set : record.pods) {
    unfilled.push_back(pod_set.count);
  }
  for (const ClusterPod* pod : released.bound) {
    --unfilled[pod_set_index(*pod, record, unfilled)];
  }
  // An existing pod's size and demands count instead of the template's, because the pod may have been given
  // an affinity against reserved nodes.
  std::vector<const ClusterPod*> samples(unfilled.size());
  std::vector<std::int64_t> existing(unfilled.size());
  for (const ClusterPod* pod : released.unbound) {
    const std::size_t index = pod_set_index(*pod, record, unfilled);
    --unfilled[index];
    ++existing[index];
    samples[index] = pod;
  }
  UnboundPodSets pod_sets;
  for (std::size_t index = 0; index < unfilled.size(); ++index) {
    const std::int64_t pods =
        existing[index] + (was_fully_bound ? 0 : std::max<std::int64_t>(unfilled[index], 0));
    const ClusterPod* sample = samples[index];
    if (sample != nullptr && sample->demands) {
      pod_sets.push_back({.suitable = &capacities_.suitable_nodes_for(*sample->demands),
                          .request = sample->request,
                          .pods = pods});
    } else if (pods > 0) {
      const PodSetRecord& planned = record.pods[index];
      pod_sets.push_back({.suitable = &capacities_.suitable_nodes_for(planned.demands),
                          .request = with_pod_slot(planned.on_node()),
                          .pods = pods});
    }
  }
  return pod_sets;
}

void NodePlanner::place_unbound_pods(const Released& released) {
  const WorkloadRecord& record = *released.record;
  PendingBinding& binding = binding_of(released);
  const bool is_fully_bound = binding.was_fully_bound && released.unbound.empty();
  if (is_fully_bound || record.deleting || snapshot_.time >= binding.since + binding_timeout) {
    binding.permitted_nodes.clear();
    return;
  }
  wake_at_ = sooner(wake_at_, binding.since + binding_timeout);
  UnboundPodSets pod_sets = unbound_pod_sets(released, binding.was_fully_bound);
  for (UnboundPodSet& pod_set : pod_sets) {
    pod_set.suitable = binding.closed_nodes ? &capacities_.without(*pod_set.suitable, *binding.closed_nodes)
                                            : pod_set.suitable;
  }
  Placement placement = capacities_.place(
      pod_sets, {.end = binding.end, .future_pods = released.unbound.empty() ? &binding : nullptr});
  if (auto preempting =
          placement.pods < pods_in(pod_sets)
              ? capacities_.place_by_preemption(pod_sets, priority_classes_.of(record), binding.end)
              : std::nullopt) {
    placement = std::move(*preempting);
    // The pods stay unbound for as long as the preempted pods take to stop.
    binding.unschedulable = !released.unbound.empty();
  } else if (placement.pods < pods_in(pod_sets) && !released.unbound.empty()) {
    binding.unschedulable = true;
    if (reserve_for_unschedulable(released, pod_sets)) {
      return;
    }
  }
  promise(record, pod_sets, placement);
}

// kube-scheduler gave a released workload's capacity to other pods. Without a reservation, the workload could
// now wait for ever, just as a held workload could. Returns true if nodes were reserved.
bool NodePlanner::reserve_for_unschedulable(const Released& released, const UnboundPodSets& pod_sets) {
  const WorkloadRecord& record = *released.record;
  const auto queue = snapshot_.policy->find_queue(record.queue, {.ns = record.ns, .user = record.user});
  if (!queue || !queue->spec->wait_for_nodes || !queue->spec->reserve_after ||
      capacities_.has_awaited_node(pod_sets)) {
    return false;
  }
  if (const Time due = record.created + std::min(*queue->spec->reserve_after, longest_span);
      snapshot_.time < due) {
    wake_at_ = sooner(wake_at_, due);
    return false;
  }
  // A workload with more pods than the nodes can hold always has unbound pods, so it reserves no nodes.
  UnboundPodSets all_pods = pod_sets_of(record);
  if (capacities_.limit_to_empty_nodes(all_pods) != nullptr || pods_in(all_pods) < record.pod_count()) {
    return false;
  }
  const NodeForecast forecast =
      soonest_nodes(capacities_, pod_sets, record.uid, Avoiding::reserved_for_others, snapshot_.time);
  if (forecast.placement.pods < pods_in(pod_sets)) {
    return false;
  }
  capacities_.reserve(forecast.placement, record, forecast.start);
  return true;
}

}  // namespace queuegate::schedule
