#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "queuegate/ledger/workload_record.hpp"

namespace queuegate::schedule {

enum class Cause : std::uint8_t { paused, never_fits, limit, budget, nodes, release_failed };

// "Paused", "NeverFits", "Limit", "Budget", "Nodes" or "ReleaseFailed".
std::string_view name_of(Cause cause);

// It names no other workload, because those may be in other namespaces.
struct Reason {
  Cause cause = Cause::limit;
  // The account or resource in question. With the cause, it stays the same while only the numbers move.
  std::string topic;
  std::string message;
};

struct Waiting {
  RecordPtr workload;
  Reason reason;
  // Among the waiting workloads of its queue, from 1.
  std::size_t place = 0;
  // If everything ahead of it uses all its wall time.
  std::optional<Time> estimated_start;
  // What it lacks is being kept for it.
  bool reserving = false;

  [[nodiscard]] std::string explanation() const;
};

// What is set aside for a workload, in a limit or on a node.
struct ReservedCapacity {
  // When that workload will start at the latest. Whatever ends by then may use all that is free.
  std::optional<Time> until;
  // What others may take for longer.
  Resources spare;

  [[nodiscard]] bool ends_in_time(std::optional<Time> end) const { return end && until && *end <= *until; }
};

struct BackfillReservation {
  RecordPtr workload;
  std::optional<Time> start;
  // Of limits and budgets.
  Strings accounts;
  Strings nodes;
};

struct ReservedLimit {
  // Of its holder's queue.
  std::int64_t priority = 0;
  ReservedCapacity reservation;
};

struct ReservedNode {
  std::string reserved_for;
  ReservedCapacity reservation;
};

// A released workload, as the nodes see it.
struct PendingBinding {
  // Since when its unbound pods have had room.
  Time since;
  std::optional<Time> end;
  // All its pods have been bound once, so a missing one may well have ended for good.
  bool was_fully_bound = false;
  // Its unbound pods have no room. That explains why they are unbound, so the timeout does not run.
  bool unschedulable = false;
  // The kept nodes that it was given room on.
  Strings permitted_nodes;
};

// What one pass leaves for the next, and for steering new pods meanwhile.
struct NodePlan {
  std::map<std::string, ReservedNode, std::less<>> reserved;
  // By node: the room of released pods that are not yet bound.
  std::unordered_map<std::string, Resources> promised;
  // By workload uid.
  std::unordered_map<std::string, PendingBinding> pending_bindings;
};

struct Plan {
  // In order, each on the flavor that it is to start on. They are otherwise still as they were held.
  std::vector<RecordPtr> releases;
  // By priority, then age.
  std::vector<Waiting> waiting;
  std::vector<BackfillReservation> reservations;
  // By account, as the pass left them.
  std::unordered_map<std::string, ReservedLimit> reserved_limits;
  NodePlan nodes;
  // When the passing of time alone could change the plan.
  std::optional<Time> wake_at;
};

}  // namespace queuegate::schedule
