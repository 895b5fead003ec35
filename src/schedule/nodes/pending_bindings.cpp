// The part of NodeLine that accounts for released workloads: their bound pods, and those on their way.
#include <algorithm>
#include <utility>

#include "nodes/node_planner.hpp"
#include "queuegate/schedule/schedule.hpp"

namespace queuegate::dispatch {
namespace {

// A pod does not say which group it is of. Take one of its size that has places left, else any that has.
std::size_t group_for(const ClusterPod& pod, const Facts& facts, const std::vector<std::int64_t>& places) {
  std::optional<std::size_t> open;
  for (std::size_t group = 0; places.size() > 1 && group < places.size(); ++group) {
    if (places[group] <= 0) {
      continue;
    }
    if (with_pod_slot(facts.pods[group].per_pod) == pod.request) {
      return group;
    }
    open = open.value_or(group);
  }
  return open.value_or(0);
}

}  // namespace

void NodeLine::seat(const ClusterPod& pod, const Facts* workload) {
  NodeRoom* node = rooms_.find(pod.node);
  if (node == nullptr) {
    return;
  }
  if (pod.tenure == Tenure::permanent) {
    node->empty -= pod.request;
    node->room.take_for_good(pod.request);
    return;
  }
  const auto end =
      sooner(pod.deadline, workload == nullptr ? std::nullopt : end_of(*workload, snapshot_.time));
  node->room.take({.amount = pod.request, .end = end, .tenure = pod.tenure});
}

std::vector<NodeLine::Released> NodeLine::seat_pods(const NodeTable& table) {
  std::vector<Released> workloads;
  for (const FactsPtr& facts : snapshot_.workloads) {
    if (facts->released && !facts->finished && !facts->pods.empty()) {
      workloads.push_back({.facts = facts.get()});
    }
  }
  std::ranges::sort(workloads, {},
                    [](const Released& one) { return std::tie(one.facts->created, one.facts->uid); });
  std::unordered_map<std::string_view, Released*> by_uid;
  by_uid.reserve(workloads.size());
  plan_.landings.reserve(workloads.size());
  for (Released& released : workloads) {
    by_uid.emplace(released.facts->uid, &released);
  }
  for (const auto& pod : table.pods) {
    auto found = by_uid.find(pod->uid);
    if (found == by_uid.end()) {
      const auto ancestor = table.charged_uids.find(pod->owner_uid);
      found = by_uid.find(ancestor == table.charged_uids.end() ? pod->owner_uid : ancestor->second);
    }
    Released* released = found == by_uid.end() ? nullptr : found->second;
    if (released != nullptr) {
      (pod->node.empty() ? released->unbound : released->bound).push_back(pod.get());
    }
    seat(*pod, released == nullptr ? nullptr : released->facts);
  }
  return workloads;
}

Landing& NodeLine::landing_of(const Released& released) {
  const Facts& facts = *released.facts;
  Landing landing{.since = released.unbound.empty() ? facts.created : snapshot_.time};
  if (const auto known = earlier_.landings.find(facts.uid); known != earlier_.landings.end()) {
    landing = known->second;
  }
  if (std::exchange(landing.stranded, false)) {
    landing.since = snapshot_.time;
  }
  landing.end = end_of(facts, snapshot_.time);
  landing.since = std::max(landing.since, facts.started.value_or(landing.since));
  for (const ClusterPod* pod : released.unbound) {
    landing.since = std::max(landing.since, pod->created);
  }
  landing.settled = landing.settled || std::ssize(released.bound) >= facts.pod_count();
  return plan_.landings[facts.uid] = std::move(landing);
}

Asks NodeLine::unbound_asks(const Released& released, bool settled) {
  const Facts& facts = *released.facts;
  std::vector<std::int64_t> places;
  for (const PodGroup& group : facts.pods) {
    places.push_back(group.count);
  }
  for (const ClusterPod* pod : released.bound) {
    --places[group_for(*pod, facts, places)];
  }
  // A pod that exists has the last word on its size and demands: it may have been steered.
  std::vector<const ClusterPod*> samples(places.size());
  std::vector<std::int64_t> existing(places.size());
  for (const ClusterPod* pod : released.unbound) {
    const std::size_t group = group_for(*pod, facts, places);
    --places[group];
    ++existing[group];
    samples[group] = pod;
  }
  Asks asks;
  for (std::size_t group = 0; group < places.size(); ++group) {
    const std::int64_t pods = existing[group] + (settled ? 0 : std::max<std::int64_t>(places[group], 0));
    const ClusterPod* sample = samples[group];
    if (sample != nullptr && sample->demands) {
      asks.push_back({.pool = &rooms_.pool_for(*sample->demands), .request = sample->request, .pods = pods});
    } else if (pods > 0) {
      const PodGroup& planned = facts.pods[group];
      asks.push_back({.pool = &rooms_.pool_for(planned.demands),
                      .request = with_pod_slot(planned.per_pod),
                      .pods = pods});
    }
  }
  return asks;
}

void NodeLine::land(const Released& released) {
  const Facts& facts = *released.facts;
  Landing& landing = landing_of(released);
  const bool has_arrived = landing.settled && released.unbound.empty();
  if (has_arrived || facts.deleting || snapshot_.time >= landing.since + binding_timeout) {
    landing.permits.clear();
    return;
  }
  review_at_ = sooner(review_at_, landing.since + binding_timeout);
  const Asks asks = unbound_asks(released, landing.settled);
  const Spread spread =
      rooms_.spread(asks, {.end = landing.end, .steered = released.unbound.empty() ? &landing : nullptr});
  if (spread.pods < pods_in(asks) && !released.unbound.empty()) {
    landing.stranded = true;
    if (keep_for_stranded(released, asks)) {
      return;
    }
  }
  promise(facts, spread);
}

// kube-scheduler gave a released workload's room to others. It would starve as a held one does.
bool NodeLine::keep_for_stranded(const Released& released, const Asks& asks) {
  const Facts& facts = *released.facts;
  const auto queue = snapshot_.policy->find_queue(facts.queue, {.ns = facts.ns, .user = facts.user});
  if (!queue || !queue->spec->wait_for_nodes || !queue->spec->reserve_after || rooms_.has_draining(asks)) {
    return false;
  }
  if (const Time due = facts.created + std::min(*queue->spec->reserve_after, longest_span);
      snapshot_.time < due) {
    review_at_ = sooner(review_at_, due);
    return false;
  }
  // One with more pods than the nodes hold always has some unbound.
  Asks whole = asks_of(facts);
  if (rooms_.cap(whole) != nullptr || pods_in(whole) < facts.pod_count()) {
    return false;
  }
  const Prospect prospect = soonest_nodes(rooms_, asks, facts.uid, Avoiding::kept_for_others, snapshot_.time);
  if (prospect.spread.pods < pods_in(asks)) {
    return false;
  }
  rooms_.keep(prospect.spread, facts.uid, prospect.start);
  return true;
}

}  // namespace queuegate::dispatch
