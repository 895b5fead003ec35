#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "capacity.hpp"
#include "obstacle.hpp"
#include "queuegate/ledger/ledger.hpp"

namespace queuegate::schedule {

Scope scope_of(const Charge& charge);

// The capacity of each limit's accounts, as one pass uses it up.
class LimitCapacities {
 public:
  explicit LimitCapacities(const LedgerSnapshot& snapshot) : snapshot_(snapshot) {}

  std::optional<Obstacle> obstacle(const Charge& charge, std::optional<Time> end);
  void take(const Charge& charge, std::optional<Time> end);

  bool is_reserved(const Charge& charge);
  [[nodiscard]] ReservedCapacity reserved_in(const std::string& account) const;
  std::optional<Time> earliest(const Charge& charge);
  // With no `start`, the reservation is for when this account alone has the capacity.
  void reserve(const Charge& charge, std::optional<Time> start);

  // These two estimate starts, by playing the account forward with each waiting workload taking its turn.
  // First ask when the next workload fits in this account, then say when it will really start and end.
  std::optional<Time> next_turn(const Charge& charge);
  void take_turn(const Charge& charge, std::optional<Time> start, std::optional<Seconds> wall_time);

 private:
  struct Future {
    // nullopt once a turn could not be estimated.
    std::optional<Time> time;
    Resources free;
    std::multimap<Time, Resources> ends;
  };

  Capacity& capacity_of(const Charge& charge);
  // The same, with its allocations. Finding those is a walk over every workload, which is done once.
  Capacity& allocated_capacity_of(const Charge& charge);
  Future& future_of(const Charge& charge);

  const LedgerSnapshot& snapshot_;
  std::unordered_map<std::string, Capacity> capacities_;
  std::unordered_map<std::string, Future> futures_;
  bool has_allocations_ = false;
};

}  // namespace queuegate::schedule
