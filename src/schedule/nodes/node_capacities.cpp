#include "nodes/node_capacities.hpp"

#include <algorithm>
#include <map>

namespace queuegate::dispatch {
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

bool is_steered_off(const NodeRoom& node, const NodeRooms::Visitor& visitor) {
  return visitor.steered != nullptr && node.was_kept != nullptr &&
         !node.was_kept->keep.ends_in_time(visitor.end) &&
         !contains(visitor.steered->permits, node.node->name);
}

std::int64_t pods_when_empty(const Ask& ask) {
  std::int64_t pods = 0;
  for (const Pool::Size& size : ask.pool->sizes) {
    pods += size.nodes * times_within(*size.empty, ask.request, ask.pods);
    if (pods >= ask.pods) {
      return ask.pods;
    }
  }
  return pods;
}

}  // namespace

NodeRooms::NodeRooms(const NodeTable& table, const NodePlan& earlier) {
  nodes_.reserve(table.nodes.size());
  for (const auto& node : table.nodes) {
    if (!node->usable) {
      continue;
    }
    by_name_.emplace(node->name, nodes_.size());
    NodeRoom room{.node = node.get(), .room = Room(node->allocatable), .empty = node->allocatable};
    if (const auto kept = earlier.kept.find(node->name); kept != earlier.kept.end()) {
      room.was_kept = &kept->second;
      guarded_.push_back(nodes_.size());
    }
    nodes_.push_back(std::move(room));
  }
}

NodeRoom* NodeRooms::find(const std::string& name) {
  const auto found = by_name_.find(name);
  return found == by_name_.end() ? nullptr : &nodes_[found->second];
}

void NodeRooms::note_empty_sizes() {
  std::unordered_map<std::string, std::size_t> sizes;
  for (NodeRoom& node : nodes_) {
    node.size = sizes.try_emplace(node.empty.str(), sizes.size()).first->second;
  }
}

Pool& NodeRooms::pool_for(const NodeDemands& demands) {
  const std::uint64_t hash = hash_of(demands);
  for (auto [known, end] = pools_by_hash_.equal_range(hash); known != end; ++known) {
    if (known->second->demands == demands) {
      return *known->second;
    }
  }
  Pool& pool = pools_.emplace_back(Pool{.demands = demands, .has_node = std::vector<bool>(nodes_.size())});
  pools_by_hash_.emplace(hash, &pool);
  std::map<std::size_t, Pool::Size> sizes;
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    const NodeRoom& node = nodes_[index];
    if (node.node->suits(demands)) {
      pool.nodes.push_back(index);
      pool.has_node[index] = true;
      ++sizes.try_emplace(node.size, Pool::Size{.empty = &node.empty}).first->second.nodes;
    }
  }
  for (const auto& [index, size] : sizes) {
    pool.sizes.push_back(size);
  }
  return pool;
}

Pool& NodeRooms::pool_for(const std::shared_ptr<const NodeDemands>& demands) {
  Pool*& pool = pools_by_address_[demands];
  if (pool == nullptr) {
    pool = &pool_for(*demands);
  }
  return *pool;
}

const Ask* NodeRooms::cap(Asks& asks) {
  for (Ask& ask : asks) {
    ask.pods = pods_when_empty(ask);
    if (ask.pods == 0) {
      return &ask;
    }
  }
  if (asks.size() > 1) {
    spread_when_empty(asks);
  }
  return nullptr;
}

Spread NodeRooms::spread_when_empty(Asks& asks) {
  Packing packing(asks);
  for (Ask& ask : asks) {
    packing.begin(ask);
    for (std::size_t step = 0; step < ask.pool->nodes.size() && packing.wanted() > 0; ++step) {
      const std::size_t node = ask.pool->nodes[step];
      packing.put(node, ask, packing.fitting(node, nodes_[node].empty, ask));
    }
    ask.pods -= packing.wanted();
  }
  return packing.finish();
}

// Several groups are packed in the order of spread_when_empty, so that they do fit once the nodes are empty.
void NodeRooms::spread_unguarded(const Ask& ask, bool alone, Packing& packing) {
  Pool& pool = *ask.pool;
  if (const Pool::Shortage* shortage = known_shortage(ask); shortage != nullptr && shortage->pods == 0) {
    return;
  }
  const std::size_t first = alone ? pool.last_used : 0;
  const bool is_first_ask = packing.is_empty();
  for (std::size_t step = 0; step < pool.nodes.size() && packing.wanted() > 0; ++step) {
    const std::size_t place = (first + step) % pool.nodes.size();
    const std::size_t node = pool.nodes[place];
    if (!nodes_[node].is_guarded()) {
      packing.put(node, ask, packing.fitting(node, nodes_[node].room.free(), ask));
      pool.last_used = place;
    }
  }
  if (is_first_ask && packing.wanted() > 0) {
    note_shortage(ask, ask.pods - packing.wanted());
  }
}

void NodeRooms::spread_guarded(const Ask& ask, const Visitor& visitor, Packing& packing) {
  for (std::size_t step = 0; step < guarded_.size() && packing.wanted() > 0; ++step) {
    const std::size_t index = guarded_[step];
    const NodeRoom& node = nodes_[index];
    if (!ask.pool->has_node[index] || is_steered_off(node, visitor)) {
      continue;
    }
    const std::int64_t fitting = packing.fitting(index, node.room.free(), ask);
    if (fitting == 0) {
      continue;
    }
    // Once the node is open to a workload, kube-scheduler may put there all of its pods that fit.
    Resources most = ask.request.times(fitting);
    most += packing.taken(index);
    if (node.room.spares(most, visitor.end)) {
      packing.put(index, ask, fitting);
    }
  }
}

Spread NodeRooms::spread(const Asks& asks, const Visitor& visitor) {
  Packing packing(asks);
  for (const Ask& ask : asks) {
    packing.begin(ask);
    spread_unguarded(ask, asks.size() == 1, packing);
    spread_guarded(ask, visitor, packing);
  }
  return packing.finish();
}

Spread NodeRooms::spread_whole(const Asks& asks, const Visitor& visitor) {
  std::int64_t missing = 0;
  for (const Ask& ask : asks) {
    if (const Pool::Shortage* shortage = known_shortage(ask)) {
      Packing guarded({});
      guarded.begin(ask);
      spread_guarded(ask, visitor, guarded);
      missing += std::max<std::int64_t>(0, guarded.wanted() - shortage->pods);
    }
  }
  return missing > 0 ? Spread{.pods = pods_in(asks) - missing} : spread(asks, visitor);
}

void NodeRooms::take(const Spread& spread, std::optional<Time> end) {
  for (const Share& share : spread.shares) {
    nodes_[share.node].room.take({.amount = share.amount, .end = end});
  }
}

bool NodeRooms::has_draining(const Asks& asks) const {
  return std::ranges::any_of(guarded_, [&](std::size_t node) {
    return nodes_[node].draining &&
           std::ranges::any_of(asks, [node](const Ask& ask) -> bool { return ask.pool->has_node[node]; });
  });
}

NodeRoom& NodeRooms::claim(std::size_t node, const std::string& holder_uid) {
  if (!nodes_[node].is_guarded()) {
    guarded_.push_back(node);
  }
  nodes_[node].holder_uid = holder_uid;
  return nodes_[node];
}

void NodeRooms::keep(const Spread& spread, const std::string& holder_uid, std::optional<Time> until) {
  for (const auto& [index, need] : by_node(spread)) {
    NodeRoom& node = claim(index, holder_uid);
    node.room.keep_for(need, until);
    node.draining = true;
  }
}

void NodeRooms::guard(const Spread& spread, const std::string& holder_uid) {
  for (const Share& share : spread.shares) {
    if (!nodes_[share.node].room.keep()) {
      claim(share.node, holder_uid).room.keep_for({}, Time::min());
    }
  }
}

}  // namespace queuegate::dispatch
