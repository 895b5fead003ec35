#include "nodes/node_capacities.hpp"

#include <algorithm>
#include <map>

namespace queuegate::schedule {
namespace {

std::uint64_t hash_of(const NodeDemands& demands) {
  std::string text;
  for (const auto& [key, value] : demands.selector) {
    text.append(key).append(value);
  }
  for (const NodeTerm& term : demands.terms) {
    for (const auto* requirements : {&term.expressions, &term.fields}) {
      for (const LabelRequirement& requirement : *requirements) {
        text.append(join(requirement.values, ","));
      }
    }
  }
  return stable_hash(text);
}

bool is_steered_off(const NodeCapacity& node, const NodeCapacities::Visitor& visitor) {
  return visitor.steered != nullptr && node.was_reserved != nullptr &&
         !node.was_reserved->reservation.ends_in_time(visitor.end) &&
         !contains(visitor.steered->permitted_nodes, node.node->name);
}

std::int64_t pods_when_empty(const PodDemand& ask) {
  std::int64_t pods = 0;
  for (const SuitableNodes::Size& size : ask.pool->sizes) {
    pods += size.nodes * times_within(*size.empty, ask.request, ask.pods);
    if (pods >= ask.pods) {
      return ask.pods;
    }
  }
  return pods;
}

}  // namespace

NodeCapacities::NodeCapacities(const NodeTable& table, const NodePlan& earlier) {
  nodes_.reserve(table.nodes.size());
  for (const auto& node : table.nodes) {
    if (!node->usable) {
      continue;
    }
    by_name_.emplace(node->name, nodes_.size());
    NodeCapacity capacity{
        .node = node.get(), .capacity = Capacity(node->allocatable), .empty = node->allocatable};
    if (const auto reserved = earlier.reserved.find(node->name); reserved != earlier.reserved.end()) {
      capacity.was_reserved = &reserved->second;
      guarded_.push_back(nodes_.size());
    }
    nodes_.push_back(std::move(capacity));
  }
}

NodeCapacity* NodeCapacities::find(const std::string& name) {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : &nodes_[found->second];
}

void NodeCapacities::note_empty_sizes() {
  std::unordered_map<std::string, std::size_t> sizes;
  for (NodeCapacity& node : nodes_) {
    node.size = sizes.try_emplace(node.empty.str(), sizes.size()).first->second;
  }
}

SuitableNodes& NodeCapacities::pool_for(const NodeDemands& demands) {
  const std::uint64_t hash = hash_of(demands);
  for (auto [known, end] = pools_by_hash_.equal_range(hash); known != end; ++known) {
    if (known->second->demands == demands) {
      return *known->second;
    }
  }
  SuitableNodes& pool =
      pools_.emplace_back(SuitableNodes{.demands = demands, .has_node = std::vector<bool>(nodes_.size())});
  pools_by_hash_.emplace(hash, &pool);
  std::map<std::size_t, SuitableNodes::Size> sizes;
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    const NodeCapacity& node = nodes_[index];
    if (node.node->suits(demands)) {
      pool.nodes.push_back(index);
      pool.has_node[index] = true;
      ++sizes.try_emplace(node.size, SuitableNodes::Size{.empty = &node.empty}).first->second.nodes;
    }
  }
  for (const auto& [index, size] : sizes) {
    pool.sizes.push_back(size);
  }
  return pool;
}

SuitableNodes& NodeCapacities::pool_for(const std::shared_ptr<const NodeDemands>& demands) {
  SuitableNodes*& pool = pools_by_address_[demands];
  if (pool == nullptr) {
    pool = &pool_for(*demands);
  }
  return *pool;
}

const PodDemand* NodeCapacities::cap(PodDemands& asks) {
  for (PodDemand& ask : asks) {
    ask.pods = pods_when_empty(ask);
    if (ask.pods == 0) {
      return &ask;
    }
  }
  if (asks.size() > 1) {
    place_when_empty(asks);
  }
  return nullptr;
}

Placement NodeCapacities::place_when_empty(PodDemands& asks) {
  Packing packing(asks);
  for (PodDemand& ask : asks) {
    packing.begin(ask);
    for (std::size_t step = 0; step < ask.pool->nodes.size() && packing.wanted() > 0; ++step) {
      const std::size_t node = ask.pool->nodes[step];
      packing.put(node, ask, packing.fitting(node, nodes_[node].empty, ask));
    }
    ask.pods -= packing.wanted();
  }
  return packing.finish();
}

// Several groups are packed in the order of place_when_empty, so that they do fit once the nodes are empty.
void NodeCapacities::place_on_unreserved(const PodDemand& ask, bool alone, Packing& packing) {
  SuitableNodes& pool = *ask.pool;
  if (const SuitableNodes::Shortage* shortage = known_shortage(ask);
      shortage != nullptr && shortage->pods == 0) {
    return;
  }
  const std::size_t first = alone ? pool.last_used : 0;
  const bool is_first_ask = packing.is_empty();
  for (std::size_t step = 0; step < pool.nodes.size() && packing.wanted() > 0; ++step) {
    const std::size_t place = (first + step) % pool.nodes.size();
    const std::size_t node = pool.nodes[place];
    if (!nodes_[node].is_guarded()) {
      packing.put(node, ask, packing.fitting(node, nodes_[node].capacity.free(), ask));
      pool.last_used = place;
    }
  }
  if (is_first_ask && packing.wanted() > 0) {
    note_shortage(ask, ask.pods - packing.wanted());
  }
}

void NodeCapacities::place_on_reserved(const PodDemand& ask, const Visitor& visitor, Packing& packing) {
  for (std::size_t step = 0; step < guarded_.size() && packing.wanted() > 0; ++step) {
    const std::size_t index = guarded_[step];
    const NodeCapacity& node = nodes_[index];
    if (!ask.pool->has_node[index] || is_steered_off(node, visitor)) {
      continue;
    }
    const std::int64_t fitting = packing.fitting(index, node.capacity.free(), ask);
    if (fitting == 0) {
      continue;
    }
    // Once the node is open to a workload, kube-scheduler may put there all of its pods that fit.
    Resources most = ask.request.times(fitting);
    most += packing.taken(index);
    if (node.capacity.spares(most, visitor.end)) {
      packing.put(index, ask, fitting);
    }
  }
}

Placement NodeCapacities::place(const PodDemands& asks, const Visitor& visitor) {
  Packing packing(asks);
  for (const PodDemand& ask : asks) {
    packing.begin(ask);
    place_on_unreserved(ask, asks.size() == 1, packing);
    place_on_reserved(ask, visitor, packing);
  }
  return packing.finish();
}

Placement NodeCapacities::place_all(const PodDemands& asks, const Visitor& visitor) {
  std::int64_t missing = 0;
  for (const PodDemand& ask : asks) {
    if (const SuitableNodes::Shortage* shortage = known_shortage(ask)) {
      Packing guarded({});
      guarded.begin(ask);
      place_on_reserved(ask, visitor, guarded);
      missing += std::max<std::int64_t>(0, guarded.wanted() - shortage->pods);
    }
  }
  return missing > 0 ? Placement{.pods = pods_in(asks) - missing} : place(asks, visitor);
}

void NodeCapacities::take(const Placement& placement, std::optional<Time> end) {
  for (const NodePlacement& part : placement.parts) {
    nodes_[part.node].capacity.take({.amount = part.amount, .end = end});
  }
}

bool NodeCapacities::has_awaited_node(const PodDemands& asks) const {
  return std::ranges::any_of(guarded_, [&](std::size_t node) {
    return nodes_[node].is_awaited && std::ranges::any_of(asks, [node](const PodDemand& ask) -> bool {
             return ask.pool->has_node[node];
           });
  });
}

NodeCapacity& NodeCapacities::charge_request(std::size_t node, const std::string& reserved_for) {
  if (!nodes_[node].is_guarded()) {
    guarded_.push_back(node);
  }
  nodes_[node].reserved_for = reserved_for;
  return nodes_[node];
}

void NodeCapacities::reserve(const Placement& placement, const std::string& reserved_for,
                             std::optional<Time> until) {
  for (const auto& [index, need] : by_node(placement)) {
    NodeCapacity& node = charge_request(index, reserved_for);
    node.capacity.reserve_for(need, until);
    node.is_awaited = true;
  }
}

void NodeCapacities::guard(const Placement& placement, const std::string& reserved_for) {
  for (const NodePlacement& part : placement.parts) {
    if (!nodes_[part.node].capacity.reservation()) {
      charge_request(part.node, reserved_for).capacity.reserve_for({}, Time::min());
    }
  }
}

}  // namespace queuegate::schedule
