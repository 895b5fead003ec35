#include "nodes/node_planner.hpp"

#include <algorithm>

#include "nodes/messages.hpp"
#include "prefetch.hpp"

namespace queuegate::schedule {
namespace {

// Bounds the work of estimate_start() in one pass.
constexpr std::size_t most_nodes_examined = 4000;

}  // namespace

NodePlanner::NodePlanner(const LedgerSnapshot& snapshot, const NodeTable& table, const NodePlan& previous)
    : snapshot_(snapshot),
      previous_(previous),
      priority_classes_(table.priority_classes),
      complete_(table.complete),
      capacities_(table, previous) {
  if (table.nodes.empty()) {
    return;
  }
  for (const auto& [name, reserved] : previous.reserved) {
    had_reservation_.insert(reserved.reserved_for);
  }
  const std::vector<Released> workloads = add_pods(table);
  capacities_.note_empty_sizes();
  visit_prefetched(
      workloads, [this](const Released& released) { place_unbound_pods(released); }, &Released::record);
}

void NodePlanner::add_started(const WorkloadRecord& record) {
  if (!capacities_.nodes().empty()) {
    place_unbound_pods({.record = &record});
  }
}

UnboundPodSets NodePlanner::pod_sets_of(const WorkloadRecord& record) {
  UnboundPodSets pod_sets;
  for (const PodSetRecord& pod_set : record.pods) {
    if (pod_set.count > 0) {
      pod_sets.push_back({.suitable = &capacities_.suitable_nodes_for(pod_set.demands),
                          .request = with_pod_slot(pod_set.on_node()),
                          .pods = pod_set.count});
    }
  }
  return pod_sets;
}

NodeFit NodePlanner::fit_ever(const WorkloadRecord& held) {
  if (!complete_) {
    return {.obstacle = Obstacle{.reason = {.cause = Cause::nodes,
                                            .topic = "unread",
                                            .message = "queuegate has not been able to read the nodes yet"},
                                 .scope = Scope::nodes}};
  }
  NodeFit fit{.pod_sets = pod_sets_of(held)};
  if (const UnboundPodSet* too_large = capacities_.limit_to_empty_nodes(fit.pod_sets)) {
    const auto away = static_cast<std::size_t>(std::ranges::count_if(
        too_large->suitable->allocatable_of_away,
        [too_large](const Resources* allocatable) { return covers(*allocatable, too_large->request); }));
    fit.obstacle = {.reason = away > 0 ? nodes_are_away(away)
                                       : no_node_ever(too_large->request, too_large->suitable->nodes.size()),
                    .outlasts_others = true};
  }
  return fit;
}

bool NodePlanner::close_nodes(NodeFit& fit, std::shared_ptr<const Strings> closed) {
  UnboundPodSets open = fit.pod_sets;
  for (UnboundPodSet& pod_set : open) {
    pod_set.suitable = &capacities_.without(*pod_set.suitable, *closed);
  }
  if (capacities_.limit_to_empty_nodes(open) != nullptr || pods_in(open) < pods_in(fit.pod_sets)) {
    return false;
  }
  fit.pod_sets = std::move(open);
  fit.closed_nodes = std::move(closed);
  return true;
}

void NodePlanner::place(const WorkloadRecord& held, NodeFit& fit) {
  const std::optional<Time> end = end_of(held, snapshot_.time);
  const std::int64_t pods = pods_in(fit.pod_sets);
  fit.placement = capacities_.place_all(fit.pod_sets, {.end = end});
  if (fit.placement.pods == pods) {
    return;
  }
  if (auto placement = capacities_.place_by_preemption(fit.pod_sets, priority_classes_.of(held), end)) {
    fit.placement = std::move(*placement);
  } else {
    const UnboundPodSet& most = *std::ranges::max_element(fit.pod_sets, {}, &UnboundPodSet::pods);
    fit.obstacle = {.reason = no_node_now({.request = most.request,
                                           .suitable = most.suitable->nodes.size(),
                                           .pods = pods,
                                           .fitting = fit.placement.pods,
                                           .some_are_reserved = capacities_.has_awaited_node(fit.pod_sets)}),
                    .scope = Scope::nodes};
  }
}

void NodePlanner::promise(const WorkloadRecord& record, const UnboundPodSets& pod_sets,
                          const Placement& placement) {
  const std::int64_t priority = priority_classes_.of(record).value;
  const PendingBinding& binding = plan_.pending_bindings.at(record.uid);
  capacities_.take(placement, binding.end, priority);
  capacities_.allow_for_other_placements(pod_sets, placement, binding.permitted_nodes, binding.end);
  for (const NodePlacement& part : placement.parts) {
    const std::string& node = capacities_.nodes()[part.node].node->name;
    plan_.promised[node] += part.amount;
    promised_pods_.push_back(
        {.owner_uid = record.uid, .node = node, .request = part.amount, .priority = priority});
    promised_nodes_[record.uid].push_back(part.node);
  }
  // Until the workload's pods are bound, other pods could still take the capacity that was reserved for them.
  if (had_reservation_.contains(record.uid)) {
    capacities_.reserve_until_bound(placement, record);
  }
}

void NodePlanner::release(const WorkloadRecord& held, const NodeFit& fit) {
  if (!capacities_.nodes().empty()) {
    plan_.pending_bindings[held.uid] = {
        .since = snapshot_.time, .end = end_of(held, snapshot_.time), .closed_nodes = fit.closed_nodes};
    promise(held, fit.pod_sets, fit.placement);
  }
}

std::optional<NodeForecast> NodePlanner::choose(const WorkloadRecord& held, UnboundPodSets pod_sets) {
  // A workload that had a reservation keeps one, even if a workload ahead of it now awaits some of the nodes
  // that suit it.
  const bool overlaps = capacities_.has_awaited_node(pod_sets);
  if (pod_sets.empty() || (overlaps && !had_reservation_.contains(held.uid))) {
    return std::nullopt;
  }
  NodeForecast forecast = soonest_nodes(capacities_, pod_sets, held.uid, Avoiding::awaited, snapshot_.time);
  if (forecast.placement.pods == pods_in(pod_sets)) {
    return forecast;
  }
  if (overlaps) {
    return std::nullopt;
  }
  // When each pod set takes its soonest nodes, a later set can find none left. The placement on empty nodes
  // always works, but has no start time.
  return NodeForecast{.placement = capacities_.place_when_empty(pod_sets)};
}

bool NodePlanner::is_free(const Placement& placement) {
  return std::ranges::all_of(by_node(placement), [this](const auto& part) {
    return covers(capacities_.nodes()[part.first].capacity.free(), part.second);
  });
}

Strings NodePlanner::reserve(const WorkloadRecord& held, const NodeForecast& forecast) {
  capacities_.reserve(forecast.placement, held, forecast.start);
  Strings names;
  for (const auto& [node, amount] : by_node(forecast.placement)) {
    names.push_back(capacities_.nodes()[node].node->name);
  }
  return names;
}

std::map<std::string, ReservedNode, std::less<>> NodePlanner::reserved_nodes() const {
  std::map<std::string, ReservedNode, std::less<>> reserved;
  for (const NodeCapacity& node : capacities_.nodes()) {
    if (const auto& reservation = node.capacity.reservation()) {
      reserved.emplace(node.node->name,
                       ReservedNode{.reserved_for = node.reserved_for, .reservation = *reservation});
    }
  }
  return reserved;
}

NodePlan NodePlanner::capacity_so_far() const {
  return {.reserved = reserved_nodes(), .promised = plan_.promised};
}

NodePlan NodePlanner::finish() {
  plan_.reserved = reserved_nodes();
  for (const auto& [uid, nodes] : promised_nodes_) {
    for (const std::size_t index : nodes) {
      if (const NodeCapacity& node = capacities_.nodes()[index]; node.capacity.reservation()) {
        add_once(plan_.pending_bindings[uid].permitted_nodes, node.node->name);
      }
    }
  }
  return std::move(plan_);
}

std::optional<Time> NodePlanner::estimate_start(const WorkloadRecord& held, const UnboundPodSets& pod_sets) {
  if (pod_sets.empty() || nodes_examined_ >= most_nodes_examined) {
    return std::nullopt;
  }
  for (const UnboundPodSet& pod_set : pod_sets) {
    nodes_examined_ += std::max<std::size_t>(pod_set.suitable->nodes.size(), 20);
  }
  const NodeForecast forecast =
      soonest_nodes(capacities_, pod_sets, held.uid, Avoiding::none, snapshot_.time);
  const bool is_near = forecast.start && *forecast.start < snapshot_.time + longest_span;
  capacities_.take(forecast.placement, is_near ? end_of(held, *forecast.start) : std::nullopt,
                   priority_classes_.of(held).value);
  return forecast.start;
}

}  // namespace queuegate::schedule
