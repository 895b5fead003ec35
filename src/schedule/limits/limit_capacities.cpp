#include "limits/limit_capacities.hpp"

#include <fmt/format.h>

#include <utility>

#include "prefetch.hpp"
#include "queuegate/base/text/concat.hpp"

namespace queuegate::dispatch {

Breadth breadth_of(const Charge& charge) {
  switch (charge.limit->per) {
    case Per::user: return Breadth::user;
    case Per::queue: return charge.rule == nullptr ? Breadth::queue : Breadth::site;
    default: return Breadth::team;
  }
}

Room& LimitRooms::room_of(const Charge& charge) {
  if (const auto known = rooms_.find(charge.account); known != rooms_.end()) {
    return known->second;
  }
  Resources free = charge.max;
  if (const auto usage = snapshot_.accounts.find(charge.account); usage != snapshot_.accounts.end()) {
    free -= usage->second.used;
  }
  return rooms_.emplace(charge.account, std::move(free)).first->second;
}

Room& LimitRooms::occupied_room_of(const Charge& charge) {
  if (std::exchange(has_occupants_, true)) {
    return room_of(charge);
  }
  visit_prefetched(snapshot_.workloads, [this](const FactsPtr& workload) {
    if (!workload->released || workload->finished) {
      return;
    }
    for (Charge& held : charges_of(*snapshot_.policy, *workload).limits) {
      if (held.waits()) {
        room_of(held).add_occupant(
            {.amount = std::move(held.amount), .end = end_of(*workload, snapshot_.time)});
      }
    }
  });
  return room_of(charge);
}

std::optional<Obstacle> LimitRooms::obstacle(const Charge& charge, std::optional<Time> end) {
  const Room& room = room_of(charge);
  const Resources::Entry* lack = first_lack(room.free(), charge.amount);
  const bool is_full = lack != nullptr;
  if (const auto& keep = room.keep(); !is_full && keep && !keep->ends_in_time(end)) {
    lack = first_lack(keep->spare, charge.amount);
  }
  if (lack == nullptr) {
    return std::nullopt;
  }
  Obstacle found{.reason = {.cause = Cause::limit, .topic = charge.account}, .breadth = breadth_of(charge)};
  if (const Resources::Entry* excess = first_lack(charge.max, charge.amount)) {
    found.reason.cause = Cause::never_fits;
    found.reason.message = fmt::format("it needs {} {}, and the limit of {} is now only {}", excess->name,
                                       excess->amount.str(excess->name), charge.scope(),
                                       charge.max.get(excess->name).str(excess->name));
    return found;
  }
  const auto& [resource, amount] = *lack;
  const Quantity max = charge.max.get(resource);
  found.reason.message =
      concat({"it needs ", resource, " ", amount.str(resource), ", and ", charge.scope(), " has ",
              (max - room.free().get(resource)).str(resource), " of its limit of ", max.str(resource),
              " in use", is_full ? "" : "; the rest is ", is_full ? "" : kept_for_another});
  return found;
}

void LimitRooms::take(const Charge& charge, std::optional<Time> end) {
  room_of(charge).take({.amount = charge.amount, .end = end});
}

bool LimitRooms::is_kept(const Charge& charge) { return room_of(charge).keep().has_value(); }

Keep LimitRooms::kept_in(const std::string& account) const {
  return rooms_.at(account).keep().value_or(Keep());
}

std::optional<Time> LimitRooms::earliest(const Charge& charge) {
  return occupied_room_of(charge).earliest(charge.amount, snapshot_.time);
}

void LimitRooms::keep(const Charge& charge, std::optional<Time> start) {
  occupied_room_of(charge).keep_for(charge.amount, start ? start : earliest(charge));
}

LimitRooms::Future& LimitRooms::future_of(const Charge& charge) {
  const auto [place, is_new] = futures_.try_emplace(charge.account);
  Future& future = place->second;
  if (is_new) {
    Room& room = occupied_room_of(charge);
    future.time = snapshot_.time;
    future.free = room.free();
    for (const Occupant& occupant : room.occupants()) {
      if (occupant.end) {
        future.ends.emplace(*occupant.end, occupant.amount);
      }
    }
  }
  return future;
}

std::optional<Time> LimitRooms::next_turn(const Charge& charge) {
  Future& future = future_of(charge);
  while (future.time && !covers(future.free, charge.amount)) {
    if (future.ends.empty()) {
      future.time.reset();
      break;
    }
    const auto first = future.ends.extract(future.ends.begin());
    future.time = later(future.time, first.key());
    future.free += first.mapped();
  }
  return future.time;
}

void LimitRooms::book_turn(const Charge& charge, std::optional<Time> start,
                           std::optional<Seconds> wall_time) {
  Future& future = future_of(charge);
  if (!start) {
    return;
  }
  future.free -= charge.amount;
  // The bound keeps a line of very long wall times from overflowing the clock.
  if (wall_time && *start < snapshot_.time + longest_span) {
    future.ends.emplace(*start + std::min(*wall_time, longest_span), charge.amount);
  }
}

}  // namespace queuegate::dispatch
