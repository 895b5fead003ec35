#pragma once

#include <optional>
#include <string>
#include <vector>

#include "queuegate/ledger/workload_record.hpp"
#include "queuegate/policy/model/policy.hpp"

// Which accounts a workload is on. Pure, and valid for as long as the Policy is.
namespace queuegate {

// One limit as it applies to one workload.
struct Charge {
  // Workloads with the same account share the limit.
  std::string account;
  const Limit* limit = nullptr;
  // The rule that the limit belongs to, or else the queue's name.
  const Rule* rule = nullptr;
  std::string queue;
  // The user, namespace, group or label value.
  std::string subject;
  // Without the resources that a named entry replaces.
  Resources max;
  // The workload's own part, for the resources of `max`.
  Resources amount;

  [[nodiscard]] bool waits() const { return limit->when_exceeded == WhenExceeded::wait; }
  // False for the limit of a rule in warn mode.
  [[nodiscard]] bool enforced() const { return rule == nullptr || rule->mode == Mode::enforce; }
  // "queue gpu", "user bob in queue gpu on flavor a100", "namespace team under rule fair-share".
  [[nodiscard]] std::string scope() const;
};

struct Bill {
  const Budget* budget = nullptr;
  // The user or the namespace; empty for a budget that all share.
  std::string subject;
  Rate rate;

  [[nodiscard]] std::string account() const { return budget->name + "/" + subject; }
  // "budget gpu-hours of user bob".
  [[nodiscard]] std::string scope() const;
};

struct Charges {
  std::optional<QueueRef> queue;
  std::vector<Charge> limits;
  std::optional<Bill> bill;
};

// Whether every start goes through the line: the queue or a rule has something that makes workloads
// wait, whether or not that applies to this one.
bool has_line(const Policy& policy, const Queue& queue, const WorkloadRecord& record);

// Whether the workload is held or released makes no difference here.
Charges charges_of(const Policy& policy, const WorkloadRecord& record);

// The stamped flavors, or for a workload that has none, those whose labels its selector holds.
Strings flavors_of(const Policy& policy, const QueueRef& queue, const PodSetRecord& pods);

// The price of an hour of these pods.
Rate rate_of(const CostModel& model, const Resources& total, const Strings& flavors);

// By `match` and `except` at the time of its creation; `when` is not looked at.
bool rule_covers(const Rule& rule, const WorkloadRecord& record);

}  // namespace queuegate
