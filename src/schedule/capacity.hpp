#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "queuegate/schedule/nodes/node_table.hpp"
#include "queuegate/schedule/plan.hpp"

namespace queuegate::dispatch {

// The first resource of which `need` has more than `room`. An amount of 0 fits even a room that is overdrawn.
const Resources::Entry* first_lack(const Resources& room, const Resources& need);
inline bool covers(const Resources& room, const Resources& need) { return first_lack(room, need) == nullptr; }
std::int64_t times_within(const Resources& room, const Resources& each, std::int64_t at_most);

// When a workload ends at the latest, if it runs or starts now. Nothing is endless.
std::optional<Time> end_of(const Facts& facts, Time now);
// Nothing, which is a time that is not known, is later than any.
std::optional<Time> later(std::optional<Time> one, std::optional<Time> other);
std::optional<Time> sooner(std::optional<Time> one, std::optional<Time> other);

struct Occupant {
  Resources amount;
  std::optional<Time> end;
  Tenure tenure = Tenure::batch;
};

// A limit or a node: what is free in it, who will leave it when, and what is kept in it.
class Room {
 public:
  explicit Room(Resources free) : free_(std::move(free)) {}

  [[nodiscard]] const Resources& free() const { return free_; }
  [[nodiscard]] const std::optional<Keep>& keep() const { return keep_; }
  // Whether taking this would leave the keep's holder what it needs.
  [[nodiscard]] bool spares(const Resources& amount, std::optional<Time> end) const;

  void take(Occupant occupant);
  void take_for_good(const Resources& amount) { free_ -= amount; }
  // For one whose amount is already missing from the free room.
  void add_occupant(Occupant occupant);
  // Those that leave soonest first.
  const std::vector<Occupant>& occupants();

  // Nothing if it hangs on an occupant with no known end.
  std::optional<Time> earliest(const Resources& need, Time now);
  void keep_for(const Resources& need, std::optional<Time> until);

 private:
  Resources free_;
  std::vector<Occupant> occupants_;
  bool sorted_ = true;
  std::optional<Keep> keep_;
};

}  // namespace queuegate::dispatch
