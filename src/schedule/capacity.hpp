#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "queuegate/schedule/nodes/node_table.hpp"
#include "queuegate/schedule/plan.hpp"

namespace queuegate::schedule {

// The first resource of which `need` has more than `capacity`. An amount of 0 fits even where the capacity is
// negative.
const Resources::Entry* first_lack(const Resources& capacity, const Resources& need);
inline bool covers(const Resources& capacity, const Resources& need) {
  return first_lack(capacity, need) == nullptr;
}
std::int64_t times_within(const Resources& capacity, const Resources& each, std::int64_t at_most);

// How long the pods of a suspended workload are taken to need until they have stopped.
inline constexpr Seconds usual_grace_period{30};

// When a workload ends at the latest, if it runs or starts now. nullopt: the workload has no wall time.
std::optional<Time> end_of(const WorkloadRecord& record, Time now);
// nullopt stands for a time that is not known, and is later than any other.
std::optional<Time> later(std::optional<Time> one, std::optional<Time> other);
std::optional<Time> sooner(std::optional<Time> one, std::optional<Time> other);

struct Allocation {
  Resources amount;
  std::optional<Time> end;
  PodLifetime lifetime = PodLifetime::batch;
  // On a node, the priority of the pods.
  std::int64_t priority = 0;
};

// A limit or a node: what is free, when each allocation ends, and what is reserved.
class Capacity {
 public:
  explicit Capacity(Resources free) : free_(std::move(free)) {}

  [[nodiscard]] const Resources& free() const { return free_; }
  // What is free once every allocation of a lower priority has been preempted.
  [[nodiscard]] Resources free_to(std::int64_t priority) const;
  [[nodiscard]] const std::optional<ReservedCapacity>& reservation() const { return reservation_; }
  // Whether taking this amount until `end` would leave the reserving workload what it needs.
  [[nodiscard]] bool spares(const Resources& amount, std::optional<Time> end) const;

  void take(Allocation allocation);
  void take_for_good(const Resources& amount) { free_ -= amount; }
  // For an allocation whose amount has already been taken from the free capacity.
  void add_allocation(Allocation allocation);
  // For an amount that may yet be taken. It stays free, but a reservation cannot spare it for others.
  void add_possible(Allocation allocation);
  // Sorted by their end, soonest first.
  const std::vector<Allocation>& allocations();

  // When `need` will be free. nullopt: that depends on an allocation with no known end. `raised` is
  // further capacity that only this need may use.
  std::optional<Time> earliest(const Resources& need, Time now, const Resources& raised = {});
  void reserve_for(const Resources& need, std::optional<Time> until);

 private:
  void take_from_spare(const Allocation& allocation);

  Resources free_;
  std::vector<Allocation> allocations_;
  std::vector<Allocation> possible_;
  bool sorted_ = true;
  std::optional<ReservedCapacity> reservation_;
};

}  // namespace queuegate::schedule
