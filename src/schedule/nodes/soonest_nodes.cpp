#include "nodes/soonest_nodes.hpp"

#include <algorithm>
#include <tuple>

namespace queuegate::schedule {
namespace {

// Another node replaces a reserved node only if it is better by these margins, because the time for which the
// reserved node stood idle is then wasted.
constexpr Seconds time_margin{60};
constexpr double share_margin = 0.25;

// A moment at which a node gains capacity for some more pods of a set. The lowest rank is best: the soonest
// time, then the shortest-lived pod in the way, then the smallest missing share.
struct Opening {
  std::size_t node = 0;
  std::int64_t pods = 0;
  std::optional<Time> time;
  std::tuple<Time, PodLifetime, double> rank;
};

// The largest share of any one resource that is missing.
double missing_share(const Resources& free, const Resources& request, std::int64_t pods) {
  double missing = 0;
  for (const auto& [name, amount] : request) {
    if (!amount.is_zero()) {
      missing = std::max(missing, 1 - (free.get(name).approximate() / amount.times(pods).approximate()));
    }
  }
  return missing;
}

bool was_reserved_for(const NodeCapacity& node, const std::string& uid) {
  return node.was_reserved != nullptr && node.was_reserved->reserved_for == uid;
}

bool is_avoided(const NodeCapacity& node, const std::string& uid, Avoiding avoiding) {
  if (avoiding == Avoiding::reserved_for_others && node.was_reserved != nullptr &&
      !was_reserved_for(node, uid)) {
    return true;
  }
  return avoiding != Avoiding::none && node.is_awaited;
}

class Openings {
 public:
  Openings(const UnboundPodSet& pod_set, Time now) : pod_set_(pod_set), now_(now) {}

  void add_node(std::size_t index, NodeCapacity& node, const Resources& taken, bool was_reserved) {
    free_ = node.capacity.free();
    free_ -= taken;
    capacity_ = free_;
    pods_ = 0;
    add(index, now_, PodLifetime::batch, was_reserved);
    for (const Allocation& allocation : node.capacity.allocations()) {
      if (pods_ == pod_set_.pods) {
        break;
      }
      capacity_ += allocation.amount;
      add(index, later(allocation.end, now_), allocation.end ? PodLifetime::batch : allocation.lifetime,
          was_reserved);
    }
  }

  std::vector<Opening> best_first() {
    std::ranges::stable_sort(openings_, {}, &Opening::rank);
    return std::move(openings_);
  }

 private:
  void add(std::size_t node, std::optional<Time> time, PodLifetime lifetime, bool was_reserved) {
    const std::int64_t pods = times_within(capacity_, pod_set_.request, pod_set_.pods);
    if (pods == pods_) {
      return;
    }
    const Time when = time ? *time - (was_reserved ? time_margin : Seconds{0}) : Time::max();
    const double missing = missing_share(free_, pod_set_.request, pods) - (was_reserved ? share_margin : 0);
    openings_.push_back(
        {.node = node, .pods = pods - pods_, .time = time, .rank = {when, lifetime, missing}});
    pods_ = pods;
  }

  const UnboundPodSet& pod_set_;
  Time now_;
  std::vector<Opening> openings_;
  // The state of add_node(): the node's free capacity now, its capacity as its pods end one by one, and how
  // many pods of the set fit in that capacity.
  Resources free_;
  Resources capacity_;
  std::int64_t pods_ = 0;
};

}  // namespace

NodeForecast soonest_nodes(NodeCapacities& capacities, const UnboundPodSets& pod_sets, const std::string& uid,
                           Avoiding avoiding, Time now) {
  Packing packing(pod_sets);
  std::optional<Time> start = now;
  for (const UnboundPodSet& pod_set : pod_sets) {
    Openings openings(pod_set, now);
    for (const std::size_t index : pod_set.suitable->nodes) {
      NodeCapacity& node = capacities.nodes()[index];
      if (!is_avoided(node, uid, avoiding)) {
        openings.add_node(index, node, packing.taken(index), was_reserved_for(node, uid));
      }
    }
    packing.begin(pod_set);
    for (const Opening& opening : openings.best_first()) {
      if (packing.wanted() > 0) {
        packing.put(opening.node, pod_set, opening.pods);
        start = later(start, opening.time);
      }
    }
    if (packing.wanted() > 0) {
      start.reset();
    }
  }
  return {.placement = packing.finish(), .start = start};
}

}  // namespace queuegate::schedule
