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

bool pods_will_avoid(const NodeCapacity& node, const NodeCapacities::PlacementTerms& terms) {
  return terms.future_pods != nullptr && node.was_reserved != nullptr &&
         !node.was_reserved->reservation.ends_in_time(terms.end) &&
         !contains(terms.future_pods->permitted_nodes, node.node->name);
}

std::int64_t pods_when_empty(const UnboundPodSet& pod_set) {
  std::int64_t pods = 0;
  for (const SuitableNodes::Size& size : pod_set.suitable->sizes) {
    pods += size.nodes * times_within(*size.empty, pod_set.request, pod_set.pods);
    if (pods >= pod_set.pods) {
      return pod_set.pods;
    }
  }
  return pods;
}

}  // namespace

NodeCapacities::NodeCapacities(const NodeTable& table, const NodePlan& previous)
    : priority_classes_(table.priority_classes) {
  nodes_.reserve(table.nodes.size());
  for (const auto& node : table.nodes) {
    if (!node->usable) {
      unusable_nodes_.push_back(node.get());
      continue;
    }
    by_name_.emplace(node->name, nodes_.size());
    NodeCapacity capacity{
        .node = node.get(), .capacity = Capacity(node->allocatable), .empty = node->allocatable};
    if (const auto reserved = previous.reserved.find(node->name); reserved != previous.reserved.end()) {
      capacity.was_reserved = &reserved->second;
      reserved_nodes_.push_back(nodes_.size());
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

template <typename Suits>
SuitableNodes& NodeCapacities::add_suitable_nodes(const NodeDemands& demands, Suits suits) {
  SuitableNodes& suitable = suitable_nodes_.emplace_back(
      SuitableNodes{.demands = demands, .has_node = std::vector<bool>(nodes_.size())});
  std::map<std::size_t, SuitableNodes::Size> sizes;
  for (std::size_t index = 0; index < nodes_.size(); ++index) {
    const NodeCapacity& node = nodes_[index];
    if (suits(index)) {
      suitable.nodes.push_back(index);
      suitable.has_node[index] = true;
      ++sizes.try_emplace(node.size, SuitableNodes::Size{.empty = &node.empty}).first->second.nodes;
    }
  }
  for (const auto& [index, size] : sizes) {
    suitable.sizes.push_back(size);
  }
  return suitable;
}

SuitableNodes& NodeCapacities::suitable_nodes_for(const NodeDemands& demands) {
  const std::uint64_t hash = hash_of(demands);
  for (auto [known, end] = suitable_by_hash_.equal_range(hash); known != end; ++known) {
    if (known->second->demands == demands) {
      return *known->second;
    }
  }
  SuitableNodes& suitable =
      add_suitable_nodes(demands, [&](std::size_t node) { return nodes_[node].node->suits(demands); });
  suitable_by_hash_.emplace(hash, &suitable);
  for (const ClusterNode* node : unusable_nodes_) {
    if (node->will_suit(demands)) {
      suitable.allocatable_of_away.push_back(&node->allocatable);
    }
  }
  return suitable;
}

SuitableNodes& NodeCapacities::without(SuitableNodes& suitable, const Strings& closed) {
  SuitableNodes*& open = suitable_without_[{&suitable, &closed}];
  if (open == nullptr) {
    open = &add_suitable_nodes(suitable.demands, [&](std::size_t node) {
      return suitable.has_node[node] && !std::ranges::binary_search(closed, nodes_[node].node->name);
    });
    open = open->nodes.size() == suitable.nodes.size() ? &suitable : open;
  }
  return *open;
}

SuitableNodes& NodeCapacities::suitable_nodes_for(const std::shared_ptr<const NodeDemands>& demands) {
  SuitableNodes*& suitable = suitable_by_address_[demands];
  if (suitable == nullptr) {
    suitable = &suitable_nodes_for(*demands);
  }
  return *suitable;
}

const UnboundPodSet* NodeCapacities::limit_to_empty_nodes(UnboundPodSets& pod_sets) {
  for (UnboundPodSet& pod_set : pod_sets) {
    pod_set.pods = pods_when_empty(pod_set);
    if (pod_set.pods == 0) {
      return &pod_set;
    }
  }
  if (pod_sets.size() > 1) {
    place_when_empty(pod_sets);
  }
  return nullptr;
}

Placement NodeCapacities::place_when_empty(UnboundPodSets& pod_sets) {
  Packing packing(pod_sets);
  for (UnboundPodSet& pod_set : pod_sets) {
    packing.begin(pod_set);
    for (std::size_t step = 0; step < pod_set.suitable->nodes.size() && packing.wanted() > 0; ++step) {
      const std::size_t node = pod_set.suitable->nodes[step];
      packing.put(node, pod_set, packing.fitting(node, nodes_[node].empty, pod_set));
    }
    pod_set.pods -= packing.wanted();
  }
  return packing.finish();
}

// A single pod set resumes the search at the last node that was used. Several sets are packed in the order of
// place_when_empty(), so that they are sure to fit once the nodes are empty.
void NodeCapacities::place_on_unreserved(const UnboundPodSet& pod_set, bool is_only_set, Packing& packing) {
  SuitableNodes& suitable = *pod_set.suitable;
  if (const SuitableNodes::Shortage* shortage = known_shortage(pod_set);
      shortage != nullptr && shortage->pods == 0) {
    return;
  }
  const std::size_t first = is_only_set ? suitable.last_used : 0;
  const bool is_first_set = packing.is_empty();
  for (std::size_t step = 0; step < suitable.nodes.size() && packing.wanted() > 0; ++step) {
    const std::size_t position = (first + step) % suitable.nodes.size();
    const std::size_t node = suitable.nodes[position];
    if (!nodes_[node].is_reserved()) {
      packing.put(node, pod_set, packing.fitting(node, nodes_[node].capacity.free(), pod_set));
      suitable.last_used = position;
    }
  }
  if (is_first_set && packing.wanted() > 0) {
    note_shortage(pod_set, pod_set.pods - packing.wanted());
  }
}

// The most that kube-scheduler could give these pods on the node, where the promised pods may never arrive.
Resources NodeCapacities::most_on(std::size_t node, const UnboundPodSets& pod_sets) const {
  Resources room = nodes_[node].capacity.free();
  room += nodes_[node].promised;
  Resources most;
  for (const UnboundPodSet& pod_set : pod_sets) {
    if (pod_set.suitable->has_node[node]) {
      most += pod_set.request.times(times_within(room, pod_set.request, pod_set.pods));
    }
  }
  return most;
}

void NodeCapacities::place_on_reserved(const UnboundPodSets& pod_sets, const UnboundPodSet& pod_set,
                                       const PlacementTerms& terms, Packing& packing) {
  for (std::size_t step = 0; step < reserved_nodes_.size() && packing.wanted() > 0; ++step) {
    const std::size_t index = reserved_nodes_[step];
    const NodeCapacity& node = nodes_[index];
    if (!pod_set.suitable->has_node[index] || pods_will_avoid(node, terms)) {
      continue;
    }
    const std::int64_t fitting = packing.fitting(index, node.capacity.free(), pod_set);
    // Once a workload may use the node, kube-scheduler can put there as many of the workload's pods as fit.
    // So the reservation must have that much to spare.
    if (fitting > 0 && node.capacity.spares(most_on(index, pod_sets), terms.end)) {
      packing.put(index, pod_set, fitting);
    }
  }
}

Placement NodeCapacities::place(const UnboundPodSets& pod_sets, const PlacementTerms& terms) {
  Packing packing(pod_sets);
  for (const UnboundPodSet& pod_set : pod_sets) {
    packing.begin(pod_set);
    place_on_unreserved(pod_set, pod_sets.size() == 1, packing);
    place_on_reserved(pod_sets, pod_set, terms, packing);
  }
  return packing.finish();
}

Placement NodeCapacities::place_all(const UnboundPodSets& pod_sets, const PlacementTerms& terms) {
  std::int64_t missing = 0;
  for (const UnboundPodSet& pod_set : pod_sets) {
    if (const SuitableNodes::Shortage* shortage = known_shortage(pod_set)) {
      Packing on_reserved({});
      on_reserved.begin(pod_set);
      place_on_reserved(pod_sets, pod_set, terms, on_reserved);
      missing += std::max<std::int64_t>(0, on_reserved.wanted() - shortage->pods);
    }
  }
  return missing > 0 ? Placement{.pods = pods_in(pod_sets) - missing} : place(pod_sets, terms);
}

std::optional<Placement> NodeCapacities::place_by_preemption(const UnboundPodSets& pod_sets,
                                                             PodPriority priority, std::optional<Time> end) {
  if (!priority.preempts || priority.value <= lowest_priority_) {
    return std::nullopt;
  }
  Packing packing(pod_sets);
  for (const UnboundPodSet& pod_set : pod_sets) {
    std::vector<SuitableNodes::Shortage>& shortages = pod_set.suitable->shortages_with_preemption;
    if (std::ranges::any_of(shortages, [&](const SuitableNodes::Shortage& known) {
          return known.priority >= priority.value && known.pods < pod_set.pods &&
                 covers(pod_set.request, known.request);
        })) {
      return std::nullopt;
    }
    // A shortage is noted only if it would hold for any other workload too.
    const bool is_general = packing.is_empty();
    std::int64_t on_reserved = 0;
    packing.begin(pod_set);
    for (std::size_t step = 0; step < pod_set.suitable->nodes.size() && packing.wanted() > 0; ++step) {
      const std::size_t index = pod_set.suitable->nodes[step];
      const NodeCapacity& node = nodes_[index];
      const std::int64_t fitting = packing.fitting(index, node.capacity.free_to(priority.value), pod_set);
      if (node.reserved_priority < priority.value ||
          node.capacity.spares(pod_set.request.times(fitting), end)) {
        packing.put(index, pod_set, fitting);
      } else {
        on_reserved += fitting;
      }
    }
    if (packing.wanted() > 0) {
      if (is_general && on_reserved < packing.wanted() && shortages.size() < most_shortages) {
        shortages.push_back({.request = pod_set.request,
                             .pods = pod_set.pods - packing.wanted() + on_reserved,
                             .priority = priority.value});
      }
      return std::nullopt;
    }
  }
  return packing.finish();
}

void NodeCapacities::take(NodeCapacity& node, Allocation allocation) {
  lowest_priority_ = std::min(lowest_priority_, allocation.priority);
  node.capacity.take(std::move(allocation));
}

void NodeCapacities::take(const Placement& placement, std::optional<Time> end, std::int64_t priority) {
  for (const NodePlacement& part : placement.parts) {
    take(nodes_[part.node], {.amount = part.amount, .end = end, .priority = priority});
    nodes_[part.node].promised += part.amount;
  }
}

void NodeCapacities::allow_for_other_placements(const UnboundPodSets& pod_sets, const Placement& placement,
                                                const Strings& permitted, std::optional<Time> end) {
  if (placement.parts.size() == 1 && permitted.empty()) {
    return;
  }
  std::map<std::size_t, Resources> placed = by_node(placement);
  for (const std::string& name : permitted) {
    if (const auto found = by_name_.find(name); found != by_name_.end()) {
      placed.try_emplace(found->second);
    }
  }
  for (const auto& [node, amount] : placed) {
    Resources more = most_on(node, pod_sets);
    more.raise_to(amount);
    nodes_[node].capacity.add_possible({.amount = more -= amount, .end = end});
  }
}

bool NodeCapacities::has_awaited_node(const UnboundPodSets& pod_sets) const {
  return std::ranges::any_of(reserved_nodes_, [&](std::size_t node) {
    return nodes_[node].is_awaited &&
           std::ranges::any_of(pod_sets, [node](const UnboundPodSet& pod_set) -> bool {
             return pod_set.suitable->has_node[node];
           });
  });
}

NodeCapacity& NodeCapacities::mark_reserved(std::size_t node, const WorkloadRecord& reserved_for) {
  if (!nodes_[node].is_reserved()) {
    reserved_nodes_.push_back(node);
  }
  nodes_[node].reserved_for = reserved_for.uid;
  nodes_[node].reserved_priority = priority_classes_.of(reserved_for).value;
  return nodes_[node];
}

void NodeCapacities::reserve(const Placement& placement, const WorkloadRecord& reserved_for,
                             std::optional<Time> until) {
  for (const auto& [index, need] : by_node(placement)) {
    NodeCapacity& node = mark_reserved(index, reserved_for);
    node.capacity.reserve_for(need, until);
    node.is_awaited = true;
  }
}

void NodeCapacities::reserve_until_bound(const Placement& placement, const WorkloadRecord& reserved_for) {
  for (const NodePlacement& part : placement.parts) {
    if (!nodes_[part.node].capacity.reservation()) {
      mark_reserved(part.node, reserved_for).capacity.reserve_for({}, Time::min());
    }
  }
}

}  // namespace queuegate::schedule
