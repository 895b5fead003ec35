#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "queuegate/base/json/json.hpp"
#include "queuegate/ledger/ledger.hpp"
#include "queuegate/schedule/plan.hpp"

namespace queuegate::status {

// One resource of one limit.
struct LimitUse {
  // "queue gpu", "user bob in queue gpu on flavor a100".
  std::string scope;
  std::string flavor;
  std::string resource;
  Quantity used;
  Quantity max;
  WhenExceeded when_exceeded = WhenExceeded::reject;
};

// The current period of one window of a budget.
struct BudgetUse {
  std::string budget;
  // The user or the namespace; empty for a budget that all share.
  std::string subject;
  BudgetPeriod period;
};

// The longest `line` that a status carries.
inline constexpr std::size_t max_line_entries = 500;

// One queue as one namespace may see it: the totals of what it shares, and only its own workloads and users.
struct QueueStatus {
  std::string ns;
  std::string queue;
  std::int64_t priority = 0;
  bool admission_paused = false;
  bool scheduling_paused = false;
  bool draining = false;
  // Kueue admits its workloads.
  bool kueue = false;

  // These count the namespace's own workloads. A suspended one is held by its owner or by Kueue.
  std::int64_t running = 0;
  std::int64_t waiting = 0;
  std::int64_t suspended = 0;
  // What the running ones ask for, by flavor; "" for those that have none.
  std::map<std::string, Resources> usage;

  std::vector<LimitUse> limits;
  std::vector<BudgetUse> budgets;
  std::vector<schedule::Waiting> line;
  // From own_kinds_json().
  Value workload_kinds;
};

// Every queue that is offered in one of the namespaces or has workloads there, by namespace, then name.
// Linear in the snapshot. With no plan (`{}`), each `line` is empty.
std::vector<QueueStatus> queue_statuses(const LedgerSnapshot& snapshot, const schedule::Plan& plan,
                                        const Strings& namespaces);

// The namespaces that have unfinished workloads or Kueue's LocalQueues, sorted.
Strings active_namespaces(const LedgerSnapshot& snapshot);

// The reason of the Event that says why a workload waits.
inline constexpr std::string_view held_event_reason = "Held";

ApiResource queue_status_resource();
// The queue's own name, unless that is no name for an object.
std::string status_object_name(const std::string& queue);

// The `status` of a QueueStatus object, whose CRD describes the keys. It has `queue` and `namespace` too.
Value to_json(const QueueStatus& status);

}  // namespace queuegate::status
