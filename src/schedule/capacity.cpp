#include "capacity.hpp"

#include <algorithm>
#include <tuple>

namespace queuegate::dispatch {

const Resources::Entry* first_lack(const Resources& room, const Resources& need) {
  for (const Resources::Entry& entry : need) {
    if (!entry.amount.is_zero() && entry.amount > room.get(entry.name)) {
      return &entry;
    }
  }
  return nullptr;
}

std::int64_t times_within(const Resources& room, const Resources& each, std::int64_t at_most) {
  Int128 times = at_most;
  for (const auto& [name, amount] : each) {
    if (amount.is_zero()) {
      continue;
    }
    const Quantity free = room.get(name);
    if (free < amount) {
      return 0;
    }
    if (times > 1) {
      times = std::min(times, free.milli() / amount.milli());
    }
  }
  return static_cast<std::int64_t>(times);
}

std::optional<Time> end_of(const Facts& facts, Time now) {
  if (!facts.wall_time) {
    return std::nullopt;
  }
  const Time start = facts.running ? facts.started.value_or(now) : now;
  return std::max(now, start + std::min(*facts.wall_time, longest_span));
}

std::optional<Time> later(std::optional<Time> one, std::optional<Time> other) {
  return one && other ? std::max(one, other) : std::nullopt;
}

std::optional<Time> sooner(std::optional<Time> one, std::optional<Time> other) {
  if (one && other) {
    return std::min(one, other);
  }
  return one ? one : other;
}

bool Room::spares(const Resources& amount, std::optional<Time> end) const {
  return !keep_ || keep_->ends_in_time(end) || covers(keep_->spare, amount);
}

void Room::take(Occupant occupant) {
  free_ -= occupant.amount;
  if (keep_ && !keep_->ends_in_time(occupant.end)) {
    keep_->spare -= occupant.amount;
  }
  add_occupant(std::move(occupant));
}

void Room::add_occupant(Occupant occupant) {
  occupants_.push_back(std::move(occupant));
  sorted_ = false;
}

const std::vector<Occupant>& Room::occupants() {
  if (!sorted_) {
    std::ranges::sort(occupants_, {}, [](const Occupant& occupant) {
      return std::tuple(occupant.end.value_or(Time::max()), occupant.tenure);
    });
    sorted_ = true;
  }
  return occupants_;
}

std::optional<Time> Room::earliest(const Resources& need, Time now) {
  if (covers(free_, need)) {
    return now;
  }
  Resources room = free_;
  for (const Occupant& occupant : occupants()) {
    room += occupant.amount;
    if (covers(room, need)) {
      return later(occupant.end, now);
    }
  }
  return std::nullopt;
}

void Room::keep_for(const Resources& need, std::optional<Time> until) {
  Keep keep{.until = until, .spare = free_};
  keep.spare -= need;
  // With no time to go by, nobody knows who leaves first. Only an occupant that could never stay beside
  // the holder is sure to have gone.
  Resources beside = keep.spare;
  for (const Occupant& occupant : occupants_) {
    beside += occupant.amount;
  }
  for (const Occupant& occupant : occupants_) {
    if (until ? keep.ends_in_time(occupant.end) : !covers(beside, occupant.amount)) {
      keep.spare += occupant.amount;
    }
  }
  keep_ = std::move(keep);
}

}  // namespace queuegate::dispatch
