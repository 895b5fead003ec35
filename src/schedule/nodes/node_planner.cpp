#include "nodes/node_planner.hpp"

#include <algorithm>

#include "nodes/messages.hpp"

namespace queuegate::schedule {
namespace {

constexpr std::size_t most_nodes_examined = 4000;

}  // namespace

NodePlanner::NodePlanner(const LedgerSnapshot& snapshot, const NodeTable& table, const NodePlan& earlier)
    : snapshot_(snapshot), earlier_(earlier), complete_(table.complete), capacities_(table, earlier) {
  if (table.nodes.empty()) {
    return;
  }
  for (const auto& [name, reserved] : earlier.reserved) {
    had_reservation_.insert(reserved.reserved_for);
  }
  const std::vector<Released> workloads = add_pods(table);
  capacities_.note_empty_sizes();
  for (const Released& released : workloads) {
    place_unbound_pods(released);
  }
}

void NodePlanner::add_started(const WorkloadRecord& record) {
  if (!capacities_.nodes().empty()) {
    place_unbound_pods({.record = &record});
  }
}

PodDemands NodePlanner::asks_of(const WorkloadRecord& record) {
  PodDemands asks;
  for (const PodSetRecord& group : record.pods) {
    if (group.count > 0) {
      asks.push_back({.pool = &capacities_.pool_for(group.demands),
                      .request = with_pod_slot(group.per_pod),
                      .pods = group.count});
    }
  }
  return asks;
}

NodeFit NodePlanner::fit_ever(const WorkloadRecord& held) {
  if (!complete_) {
    return {.obstacle = Obstacle{.reason = {.cause = Cause::nodes,
                                            .topic = "unread",
                                            .message = "queuegate has not been able to read the nodes yet"},
                                 .scope = Scope::nodes}};
  }
  NodeFit fit{.asks = asks_of(held)};
  if (const PodDemand* too_large = capacities_.cap(fit.asks)) {
    fit.obstacle = {.reason = no_node_ever(too_large->request, too_large->pool->nodes.size())};
  }
  return fit;
}

NodeFit NodePlanner::fit(const WorkloadRecord& held) {
  NodeFit fit = fit_ever(held);
  if (fit.obstacle) {
    return fit;
  }
  fit.placement = capacities_.place_all(fit.asks, {.end = end_of(held, snapshot_.time)});
  if (const std::int64_t pods = pods_in(fit.asks); fit.placement.pods < pods) {
    const PodDemand& most = *std::ranges::max_element(fit.asks, {}, &PodDemand::pods);
    fit.obstacle = {.reason = no_node_now({.request = most.request,
                                           .suitable = most.pool->nodes.size(),
                                           .pods = pods,
                                           .fitting = fit.placement.pods,
                                           .some_are_reserved = capacities_.has_awaited_node(fit.asks)}),
                    .scope = Scope::nodes};
  }
  return fit;
}

void NodePlanner::promise(const WorkloadRecord& record, const Placement& placement) {
  capacities_.take(placement, end_of(record, snapshot_.time));
  for (const NodePlacement& part : placement.parts) {
    plan_.promised[capacities_.nodes()[part.node].node->name] += part.amount;
    given_[record.uid].push_back(part.node);
  }
  // Until its pods are bound, others could still take what was drained for it.
  if (had_reservation_.contains(record.uid)) {
    capacities_.guard(placement, record.uid);
  }
}

void NodePlanner::release(const WorkloadRecord& held, const Placement& placement) {
  if (!capacities_.nodes().empty()) {
    plan_.pending_bindings[held.uid] = {.since = snapshot_.time, .end = end_of(held, snapshot_.time)};
    promise(held, placement);
  }
}

std::optional<NodeForecast> NodePlanner::choose(const WorkloadRecord& held, PodDemands asks) {
  // One that has nodes already does not lose them to an overlap.
  const bool overlaps = capacities_.has_awaited_node(asks);
  if (asks.empty() || (overlaps && !had_reservation_.contains(held.uid))) {
    return std::nullopt;
  }
  NodeForecast forecast = soonest_nodes(capacities_, asks, held.uid, Avoiding::is_awaited, snapshot_.time);
  if (forecast.placement.pods == pods_in(asks)) {
    return forecast;
  }
  if (overlaps) {
    return std::nullopt;
  }
  // Its groups get in each other's way when each takes the soonest nodes.
  return NodeForecast{.placement = capacities_.place_when_empty(asks)};
}

bool NodePlanner::is_free(const Placement& placement) {
  return std::ranges::all_of(by_node(placement), [this](const auto& part) {
    return covers(capacities_.nodes()[part.first].capacity.free(), part.second);
  });
}

Strings NodePlanner::reserve(const WorkloadRecord& held, const NodeForecast& forecast) {
  capacities_.reserve(forecast.placement, held.uid, forecast.start);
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
  for (const auto& [uid, nodes] : given_) {
    for (const std::size_t index : nodes) {
      if (const NodeCapacity& node = capacities_.nodes()[index]; node.capacity.reservation()) {
        add_once(plan_.pending_bindings[uid].permitted_nodes, node.node->name);
      }
    }
  }
  return std::move(plan_);
}

std::optional<Time> NodePlanner::estimate_start(const WorkloadRecord& held, const PodDemands& asks) {
  if (asks.empty() || nodes_examined_ >= most_nodes_examined) {
    return std::nullopt;
  }
  for (const PodDemand& ask : asks) {
    nodes_examined_ += std::max<std::size_t>(ask.pool->nodes.size(), 20);
  }
  const NodeForecast forecast = soonest_nodes(capacities_, asks, held.uid, Avoiding::none, snapshot_.time);
  const bool is_near = forecast.start && *forecast.start < snapshot_.time + longest_span;
  capacities_.take(forecast.placement, is_near ? end_of(held, *forecast.start) : std::nullopt);
  return forecast.start;
}

}  // namespace queuegate::schedule
