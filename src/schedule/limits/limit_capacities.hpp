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

// The accounts of the limits, through one pass.
class LimitCapacities {
 public:
  explicit LimitCapacities(const LedgerSnapshot& snapshot) : snapshot_(snapshot) {}

  std::optional<Obstacle> obstacle(const Charge& charge, std::optional<Time> end);
  void take(const Charge& charge, std::optional<Time> end);

  bool is_reserved(const Charge& charge);
  [[nodiscard]] ReservedCapacity reserved_in(const std::string& account) const;
  std::optional<Time> earliest(const Charge& charge);
  // Without a start, the account goes by when it has room itself.
  void reserve(const Charge& charge, std::optional<Time> start);

  // Plays the account forward, with each workload that it stops taking its turn. First ask when the next
  // one finds room, then say when it really starts and ends.
  std::optional<Time> next_turn(const Charge& charge);
  void take_turn(const Charge& charge, std::optional<Time> start, std::optional<Seconds> wall_time);

 private:
  struct Future {
    // Nothing once a turn could not be foreseen.
    std::optional<Time> time;
    Resources free;
    std::multimap<Time, Resources> ends;
  };

  Capacity& capacity_of(const Charge& charge);
  // The same, with its occupants. Finding those is a walk over every workload, which is done once.
  Capacity& allocated_capacity_of(const Charge& charge);
  Future& future_of(const Charge& charge);

  const LedgerSnapshot& snapshot_;
  std::unordered_map<std::string, Capacity> capacities_;
  std::unordered_map<std::string, Future> futures_;
  bool has_allocations_ = false;
};

}  // namespace queuegate::schedule
