#include "nodes/node_planner.hpp"

#include <algorithm>

#include "nodes/messages.hpp"
#include "prefetch.hpp"

namespace queuegate::dispatch {
namespace {

constexpr std::size_t most_nodes_foreseen = 4000;

}  // namespace

NodeLine::NodeLine(const LedgerSnapshot& snapshot, const NodeTable& table, const NodePlan& earlier)
    : snapshot_(snapshot), earlier_(earlier), complete_(table.complete), rooms_(table, earlier) {
  if (table.nodes.empty()) {
    return;
  }
  for (const auto& [name, kept] : earlier.kept) {
    earlier_holders_.insert(kept.holder_uid);
  }
  const std::vector<Released> workloads = seat_pods(table);
  rooms_.note_empty_sizes();
  visit_prefetched(
      workloads, [](const Released& released) { return released.facts; },
      [this](const Released& released) { land(released); });
}

Asks NodeLine::asks_of(const Facts& facts) {
  Asks asks;
  for (const PodGroup& group : facts.pods) {
    if (group.count > 0) {
      asks.push_back({.pool = &rooms_.pool_for(group.demands),
                      .request = with_pod_slot(group.per_pod),
                      .pods = group.count});
    }
  }
  return asks;
}

NodeFit NodeLine::fit_ever(const Facts& held) {
  if (!complete_) {
    return {.obstacle = Obstacle{.reason = {.cause = Cause::nodes,
                                            .topic = "unread",
                                            .message = "queuegate has not been able to read the nodes yet"},
                                 .breadth = Breadth::nodes}};
  }
  NodeFit fit{.asks = asks_of(held)};
  if (const Ask* homeless = rooms_.cap(fit.asks)) {
    fit.obstacle = {.reason = no_node_ever(homeless->request, homeless->pool->nodes.size())};
  }
  return fit;
}

NodeFit NodeLine::fit(const Facts& held) {
  NodeFit fit = fit_ever(held);
  if (fit.obstacle) {
    return fit;
  }
  fit.spread = rooms_.spread_whole(fit.asks, {.end = end_of(held, snapshot_.time)});
  if (const std::int64_t pods = pods_in(fit.asks); fit.spread.pods < pods) {
    const Ask& most = *std::ranges::max_element(fit.asks, {}, &Ask::pods);
    fit.obstacle = {.reason = no_node_now({.request = most.request,
                                           .suitable = most.pool->nodes.size(),
                                           .pods = pods,
                                           .fitting = fit.spread.pods,
                                           .some_are_kept = rooms_.has_draining(fit.asks)}),
                    .breadth = Breadth::nodes};
  }
  return fit;
}

void NodeLine::promise(const Facts& facts, const Spread& spread) {
  rooms_.take(spread, end_of(facts, snapshot_.time));
  for (const Share& share : spread.shares) {
    plan_.promised[rooms_.nodes()[share.node].node->name] += share.amount;
    given_[facts.uid].push_back(share.node);
  }
  // Until its pods are bound, others could still take what was drained for it.
  if (earlier_holders_.contains(facts.uid)) {
    rooms_.guard(spread, facts.uid);
  }
}

void NodeLine::release(const Facts& held, const Spread& spread) {
  if (!rooms_.nodes().empty()) {
    plan_.landings[held.uid] = {.since = snapshot_.time, .end = end_of(held, snapshot_.time)};
    promise(held, spread);
  }
}

std::optional<Prospect> NodeLine::choose(const Facts& held, Asks asks) {
  // One that has nodes already does not lose them to an overlap.
  const bool overlaps = rooms_.has_draining(asks);
  if (asks.empty() || (overlaps && !earlier_holders_.contains(held.uid))) {
    return std::nullopt;
  }
  Prospect prospect = soonest_nodes(rooms_, asks, held.uid, Avoiding::draining, snapshot_.time);
  if (prospect.spread.pods == pods_in(asks)) {
    return prospect;
  }
  if (overlaps) {
    return std::nullopt;
  }
  // Its groups get in each other's way when each takes the soonest nodes.
  return Prospect{.spread = rooms_.spread_when_empty(asks)};
}

bool NodeLine::is_free(const Spread& spread) {
  return std::ranges::all_of(by_node(spread), [this](const auto& share) {
    return covers(rooms_.nodes()[share.first].room.free(), share.second);
  });
}

Strings NodeLine::keep(const Facts& held, const Prospect& prospect) {
  rooms_.keep(prospect.spread, held.uid, prospect.start);
  Strings names;
  for (const auto& [node, amount] : by_node(prospect.spread)) {
    names.push_back(rooms_.nodes()[node].node->name);
  }
  return names;
}

NodePlan NodeLine::finish() {
  for (const NodeRoom& node : rooms_.nodes()) {
    if (const auto& keep = node.room.keep()) {
      plan_.kept.emplace(node.node->name, KeptNode{.holder_uid = node.holder_uid, .keep = *keep});
    }
  }
  for (const auto& [uid, nodes] : given_) {
    for (const std::size_t index : nodes) {
      if (const NodeRoom& node = rooms_.nodes()[index]; node.room.keep()) {
        add_once(plan_.landings[uid].permits, node.node->name);
      }
    }
  }
  return std::move(plan_);
}

std::optional<Time> NodeLine::foresee(const Facts& held, const Asks& asks) {
  if (asks.empty() || nodes_foreseen_ >= most_nodes_foreseen) {
    return std::nullopt;
  }
  for (const Ask& ask : asks) {
    nodes_foreseen_ += std::max<std::size_t>(ask.pool->nodes.size(), 20);
  }
  const Prospect prospect = soonest_nodes(rooms_, asks, held.uid, Avoiding::none, snapshot_.time);
  const bool is_near = prospect.start && *prospect.start < snapshot_.time + longest_span;
  rooms_.take(prospect.spread, is_near ? end_of(held, *prospect.start) : std::nullopt);
  return prospect.start;
}

}  // namespace queuegate::dispatch
