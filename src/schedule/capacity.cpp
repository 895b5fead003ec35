#include "capacity.hpp"

#include <algorithm>
#include <tuple>

#include "queuegate/ledger/line/reservations.hpp"

namespace queuegate::schedule {

const Resources::Entry* first_lack(const Resources& capacity, const Resources& need) {
  for (const Resources::Entry& entry : need) {
    if (!entry.amount.is_zero() && entry.amount > capacity.get(entry.name)) {
      return &entry;
    }
  }
  return nullptr;
}

std::int64_t times_within(const Resources& capacity, const Resources& each, std::int64_t at_most) {
  Int128 times = at_most;
  for (const auto& [name, amount] : each) {
    if (amount.is_zero()) {
      continue;
    }
    const Quantity free = capacity.get(name);
    if (free < amount) {
      return 0;
    }
    if (times > 1) {
      times = std::min(times, free.milli() / amount.milli());
    }
  }
  return static_cast<std::int64_t>(times);
}

std::optional<Time> end_of(const WorkloadRecord& record, Time now) {
  if (record.state == WorkloadState::stopping) {
    return now + usual_grace_period;
  }
  const Time start = record.is_running() ? record.started.value_or(now) : now;
  return later(end_if_started(record, start), now);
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

bool Capacity::spares(const Resources& amount, std::optional<Time> end) const {
  return !reservation_ || reservation_->ends_in_time(end) || covers(reservation_->spare, amount);
}

Resources Capacity::free_to(std::int64_t priority) const {
  Resources room = free_;
  for (const Allocation& allocation : allocations_) {
    if (allocation.priority < priority) {
      room += allocation.amount;
    }
  }
  return room;
}

void Capacity::take_from_spare(const Allocation& allocation) {
  if (reservation_ && !reservation_->ends_in_time(allocation.end)) {
    reservation_->spare -= allocation.amount;
  }
}

void Capacity::take(Allocation allocation) {
  free_ -= allocation.amount;
  take_from_spare(allocation);
  add_allocation(std::move(allocation));
}

void Capacity::add_possible(Allocation allocation) {
  take_from_spare(possible_.emplace_back(std::move(allocation)));
}

void Capacity::add_allocation(Allocation allocation) {
  allocations_.push_back(std::move(allocation));
  sorted_ = false;
}

const std::vector<Allocation>& Capacity::allocations() {
  if (!sorted_) {
    std::ranges::sort(allocations_, {}, [](const Allocation& allocation) {
      return std::tuple(allocation.end.value_or(Time::max()), allocation.lifetime);
    });
    sorted_ = true;
  }
  return allocations_;
}

std::optional<Time> Capacity::earliest(const Resources& need, Time now, const Resources& raised) {
  Resources capacity = free_;
  capacity += raised;
  if (covers(capacity, need)) {
    return now;
  }
  for (const Allocation& allocation : allocations()) {
    capacity += allocation.amount;
    if (covers(capacity, need)) {
      return later(allocation.end, now);
    }
  }
  return std::nullopt;
}

void Capacity::reserve_for(const Resources& need, std::optional<Time> until) {
  ReservedCapacity reservation{.until = until, .spare = free_};
  reservation.spare -= need;
  // With no time to go by, nobody knows which allocation ends first. Only an allocation that could never stay
  // beside the reserving workload is sure to have ended.
  Resources beside = reservation.spare;
  for (const Allocation& allocation : allocations_) {
    beside += allocation.amount;
  }
  for (const Allocation& allocation : allocations_) {
    if (until ? reservation.ends_in_time(allocation.end) : !covers(beside, allocation.amount)) {
      reservation.spare += allocation.amount;
    }
  }
  reservation_ = std::move(reservation);
  for (const Allocation& allocation : possible_) {
    take_from_spare(allocation);
  }
}

}  // namespace queuegate::schedule
