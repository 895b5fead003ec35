#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "queuegate/ledger/workload_record.hpp"

namespace queuegate::schedule {

class Calendar;

enum class Cause : std::uint8_t {
  paused,
  never_fits,
  limit,
  budget,
  nodes,
  incomplete,
  release_failed,
  admin_hold,
  dependency,
  dependency_failed,
  not_before,
  reserved,
};

// "Paused", "NeverFits" and so on.
std::string_view name_of(Cause cause);

// Why a workload waits. A reason names no workload but a dependency, because another may be in another
// namespace.
struct Reason {
  Cause cause = Cause::limit;
  // The account or resource in question. The topic and the cause stay the same while only the numbers move.
  std::string topic;
  std::string message;
};

// The workloads that are ahead of one, by the step of the order that put them there.
struct Ahead {
  std::int64_t on_top = 0;
  std::int64_t by_priority = 0;
  std::int64_t by_share = 0;
  std::int64_t shorter = 0;
  std::int64_t earlier = 0;
  // The owner's `nice` has moved the workload.
  bool is_moved = false;

  [[nodiscard]] std::int64_t all() const { return on_top + by_priority + by_share + shorter + earlier; }
  // "2 with a higher priority, 5 that came earlier". Empty if arrival alone explains the place.
  [[nodiscard]] std::string text() const;
};

// Only a forecast has `place`, `ahead` and `estimated_start`.
struct Waiting {
  RecordPtr workload;
  Reason reason;
  // The place, from 1, among the workloads that wait in the same queue or for the same limit or nodes.
  std::size_t place = 0;
  Ahead ahead;
  // The start if every workload uses all its wall time, and nothing new arrives.
  std::optional<Time> estimated_start;
  // The workload has a backfill reservation for what it lacks.
  bool reserving = false;

  [[nodiscard]] std::string explanation() const;
};

// What is set aside for a workload, in a limit or on a node.
struct ReservedCapacity {
  // The latest start of that workload. Another workload that ends by then may use all that is free.
  std::optional<Time> until;
  // What other workloads may take even if they end later.
  Resources spare;

  [[nodiscard]] bool ends_in_time(std::optional<Time> end) const { return end && until && *end <= *until; }
};

// How widely a limit, a budget or a node is shared, narrowest first. A workload gains no reservation wider
// than the obstacle that stops it, so that a user who is at their own limit holds back nobody else.
enum class Scope : std::uint8_t { user, team, queue, site, nodes };

// The workloads that could take what is reserved: those of one user, team or queue, or else all.
struct Rivals {
  Scope scope = Scope::user;
  std::string name;
};

struct BackfillReservation {
  RecordPtr workload;
  std::optional<Time> start;
  // The accounts of limits and budgets.
  Strings accounts;
  Strings nodes;
  // The widest of what is reserved.
  Scope scope = Scope::user;
  // Set if no workload ahead waited for the same thing. Fair share then puts none of these first.
  std::optional<Rivals> rivals;
};

// What decides a workload's place among those of its queue. `nice` exchanges these between workloads.
struct LinePlace {
  Time arrival;
  std::optional<Seconds> wall_time;
  bool operator==(const LinePlace&) const = default;
};

struct ExchangedPlace {
  LinePlace place;
  // A workload that has arrived anew, as in another queue, has lost the place.
  Time own_arrival;
};

struct ReservedLimit {
  // The priority of the queue of the workload that has the reservation.
  std::int64_t priority = 0;
  ReservedCapacity reservation;
};

struct ReservedNode {
  // The uid of the workload.
  std::string reserved_for;
  ReservedCapacity reservation;
};

// A released workload on its way onto the nodes.
struct PendingBinding {
  // Since when the workload's unbound pods have fitted on the nodes.
  Time since;
  std::optional<Time> end;
  // All the pods have been bound once, so a missing pod may well have ended for good.
  bool was_fully_bound = false;
  // The unbound pods fit on no node. That explains why they are unbound, so the timeout does not run.
  bool unschedulable = false;
  // The reserved nodes on which the workload was allowed to backfill.
  Strings permitted_nodes;
  // The nodes, sorted, that a Reservation keeps from the workload. May be null.
  std::shared_ptr<const Strings> closed_nodes;
};

// What one pass leaves for the next, and for keeping new pods off reserved nodes meanwhile.
struct NodePlan {
  std::map<std::string, ReservedNode, std::less<>> reserved;
  // By node: the capacity that released pods will take once they are bound.
  std::unordered_map<std::string, Resources> promised;
  // By workload uid.
  std::unordered_map<std::string, PendingBinding> pending_bindings;
};

struct Plan {
  // The workloads to start, in order. Each record is the held one, but on the flavor where it is to start.
  std::vector<RecordPtr> releases;
  // In the order of the line.
  std::vector<Waiting> waiting;
  std::vector<BackfillReservation> reservations;
  // By account, as the pass left them.
  std::unordered_map<std::string, ReservedLimit> reserved_limits;
  NodePlan nodes;
  // When the passing of time alone could change the plan.
  std::optional<Time> wake_at;
  // When the passing of time alone could let a workload start.
  std::optional<Time> opens_at;
  // By uid, the workloads that have another's place because of `nice`.
  std::unordered_map<std::string, ExchangedPlace> exchanged_places;
  // The Reservations, with what the pass left free beside them. Null if none acts.
  std::shared_ptr<const Calendar> calendar;
  // What all the nodes have, if fair share needs that and the nodes are known.
  Resources node_capacity;
  // In a forecast: the estimates are those of an earlier plan, and new ones will follow.
  bool has_old_estimates = false;
};

}  // namespace queuegate::schedule
