#include "nodes/soonest_nodes.hpp"

#include <algorithm>
#include <tuple>

namespace queuegate::dispatch {
namespace {

// By how much another node must be better to replace a kept one, whose draining would then be wasted.
constexpr Seconds time_margin{60};
constexpr double lack_margin = 0.25;

// Room for some more pods on a node.
struct Opening {
  std::size_t node = 0;
  std::int64_t pods = 0;
  std::optional<Time> time;
  std::tuple<Time, Tenure, double> rank;
};

// The largest share of any one resource that is missing.
double lack_of(const Resources& free, const Resources& request, std::int64_t pods) {
  double lack = 0;
  for (const auto& [name, amount] : request) {
    if (!amount.is_zero()) {
      lack = std::max(lack, 1 - (free.get(name).approximate() / amount.times(pods).approximate()));
    }
  }
  return lack;
}

bool was_kept_for(const NodeRoom& node, const std::string& uid) {
  return node.was_kept != nullptr && node.was_kept->holder_uid == uid;
}

bool is_avoided(const NodeRoom& node, const std::string& uid, Avoiding avoiding) {
  if (avoiding == Avoiding::kept_for_others && node.was_kept != nullptr && !was_kept_for(node, uid)) {
    return true;
  }
  return avoiding != Avoiding::none && node.draining;
}

class Openings {
 public:
  Openings(const Ask& ask, Time now) : ask_(ask), now_(now) {}

  void add_node(std::size_t index, NodeRoom& node, const Resources& taken, bool was_kept) {
    free_ = node.room.free();
    free_ -= taken;
    room_ = free_;
    pods_ = 0;
    add(index, now_, Tenure::batch, was_kept);
    for (const Occupant& occupant : node.room.occupants()) {
      if (pods_ == ask_.pods) {
        break;
      }
      room_ += occupant.amount;
      add(index, later(occupant.end, now_), occupant.end ? Tenure::batch : occupant.tenure, was_kept);
    }
  }

  std::vector<Opening> best_first() {
    std::ranges::stable_sort(openings_, {}, &Opening::rank);
    return std::move(openings_);
  }

 private:
  void add(std::size_t node, std::optional<Time> time, Tenure tenure, bool was_kept) {
    const std::int64_t pods = times_within(room_, ask_.request, ask_.pods);
    if (pods == pods_) {
      return;
    }
    const Time when = time ? *time - (was_kept ? time_margin : Seconds{0}) : Time::max();
    const double lack = lack_of(free_, ask_.request, pods) - (was_kept ? lack_margin : 0);
    openings_.push_back({.node = node, .pods = pods - pods_, .time = time, .rank = {when, tenure, lack}});
    pods_ = pods;
  }

  const Ask& ask_;
  Time now_;
  std::vector<Opening> openings_;
  // Of the node in hand: its room now, and as its occupants leave.
  Resources free_;
  Resources room_;
  std::int64_t pods_ = 0;
};

}  // namespace

Prospect soonest_nodes(NodeRooms& rooms, const Asks& asks, const std::string& uid, Avoiding avoiding,
                       Time now) {
  Packing packing(asks);
  std::optional<Time> start = now;
  for (const Ask& ask : asks) {
    Openings openings(ask, now);
    for (const std::size_t index : ask.pool->nodes) {
      NodeRoom& node = rooms.nodes()[index];
      if (!is_avoided(node, uid, avoiding)) {
        openings.add_node(index, node, packing.taken(index), was_kept_for(node, uid));
      }
    }
    packing.begin(ask);
    for (const Opening& opening : openings.best_first()) {
      if (packing.wanted() > 0) {
        packing.put(opening.node, ask, opening.pods);
        start = later(start, opening.time);
      }
    }
    if (packing.wanted() > 0) {
      start.reset();
    }
  }
  return {.spread = packing.finish(), .start = start};
}

}  // namespace queuegate::dispatch
