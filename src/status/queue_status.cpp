#include "queuegate/status/queue_status.hpp"

#include <algorithm>
#include <set>

#include "queuegate/schedule/schedule.hpp"
#include "queuegate/status/site_kinds.hpp"

namespace queuegate::status {
namespace {

// With a limit per user, a large namespace has an account for each of its many users.
constexpr std::size_t most_status_accounts = 200;

// A status in the making, with the accounts that its namespace is on.
struct StatusDraft {
  QueueStatus status;
  std::map<std::string, Charge> limits;
  std::map<std::string, Bill> bills;

  void add_accounts(Charges charges) {
    for (Charge& charge : charges.limits) {
      if (charge.enforced() && limits.size() < most_status_accounts) {
        const std::string account = charge.account;
        limits.try_emplace(account, std::move(charge));
      }
    }
    if (charges.bill && bills.size() < most_status_accounts) {
      bills.try_emplace(charges.bill->account(), *charges.bill);
    }
  }

  void count(const Policy& policy, const WorkloadRecord& record) {
    Charges charges = charges_of(policy, record);
    if (schedule::is_in_line(record)) {
      ++status.waiting;
    } else if (record.running || (record.released && record.kind == "Pod")) {
      ++status.running;
      for (const PodSetRecord& group : record.pods) {
        const Strings flavors = charges.queue ? flavors_of(policy, *charges.queue, group) : group.flavors;
        status.usage[join(flavors, ",")] += group.per_pod.times(group.count);
      }
    } else if (!record.deleting) {
      ++status.suspended;
    }
    add_accounts(std::move(charges));
  }
};

// What a newcomer's Job would be charged to, on any flavor, so that unused limits are shown too.
Charges newcomer_charges(const Policy& policy, const QueueStatus& status, const Queue& queue, Time now) {
  Strings flavors = queue.flavors;
  for (const Limit& limit : queue.limits) {
    add_once(flavors, limit.flavor);
  }
  const PodSetRecord pods{.flavors = std::move(flavors), .demands = std::make_shared<const NodeDemands>()};
  return charges_of(policy, {.kind = "Job",
                             .ns = status.ns,
                             .queue = status.queue,
                             .submitted_kind = "Job",
                             .pods = {pods},
                             .created = now});
}

// The limit that a newcomer would get is worth a row only while nobody has one of their own.
void add_newcomer(StatusDraft& draft, Charges charges) {
  std::erase_if(charges.limits, [&draft](const Charge& charge) {
    return std::ranges::any_of(draft.limits,
                               [&charge](const auto& known) { return known.second.limit == charge.limit; });
  });
  if (!draft.bills.empty()) {
    charges.bill.reset();
  }
  for (Charge& charge : charges.limits) {
    if (charge.limit->per == Per::user || charge.limit->per == Per::label) {
      // An account that nobody is on.
      charge.account.insert(0, "~");
      charge.subject = "*";
    }
  }
  draft.add_accounts(std::move(charges));
}

std::vector<BudgetPeriod> unspent_periods(const Budget& budget, Time now) {
  std::vector<BudgetPeriod> periods;
  for (const auto& [duration, amount] : budget.windows) {
    BudgetPeriod& period =
        periods.emplace_back(BudgetPeriod{.window = duration, .from = now, .amount = amount});
    if (duration) {
      const Seconds length = std::min(*duration, longest_span);
      period.until = now + length - ((((now - budget.start) % length) + length) % length);
    }
  }
  return periods;
}

void fill_accounts(StatusDraft& draft, const LedgerSnapshot& snapshot) {
  for (const auto& [account, charge] : draft.limits) {
    const auto usage = snapshot.accounts.find(account);
    for (const auto& [resource, max] : charge.max) {
      draft.status.limits.push_back(
          {.scope = charge.scope(),
           .flavor = charge.limit->flavor,
           .resource = resource,
           .used = usage == snapshot.accounts.end() ? Quantity() : usage->second.used.get(resource),
           .max = max,
           .when_exceeded = charge.limit->when_exceeded});
    }
  }
  for (const auto& [account, bill] : draft.bills) {
    const auto usage = snapshot.budgets.find(account);
    const bool for_each = bill.subject.empty() && bill.budget->per == Per::user;
    const bool is_unspent = for_each || usage == snapshot.budgets.end();
    for (const BudgetPeriod& period :
         is_unspent ? unspent_periods(*bill.budget, snapshot.time) : usage->second.periods) {
      if (period.from <= snapshot.time) {
        draft.status.budgets.push_back(
            {.budget = bill.budget->name, .subject = for_each ? "*" : bill.subject, .period = period});
      }
    }
  }
}

bool is_stopped(const QueueRef& queue) {
  return (queue.local_queue != nullptr && !queue.local_queue->stop_policy.empty()) ||
         (queue.cluster_queue != nullptr && !queue.cluster_queue->stop_policy.empty());
}

QueueStatus finish_status(StatusDraft draft, const LedgerSnapshot& snapshot) {
  QueueStatus& status = draft.status;
  if (const auto queue = snapshot.policy->find_queue(status.queue, {.ns = status.ns})) {
    status.priority = queue->spec->priority;
    status.draining = queue->spec->draining;
    status.kueue = queue->local_queue != nullptr;
    status.admission_paused = queue->spec->pause_admission;
    status.scheduling_paused = (queue->spec->pause_scheduling && !status.draining) || is_stopped(*queue);
    add_newcomer(draft, newcomer_charges(*snapshot.policy, status, *queue->spec, snapshot.time));
  } else {
    status.draining = true;
  }
  fill_accounts(draft, snapshot);
  return std::move(status);
}

}  // namespace

std::vector<QueueStatus> queue_statuses(const LedgerSnapshot& snapshot, const schedule::Plan& plan,
                                        const Strings& namespaces) {
  const Policy& policy = *snapshot.policy;
  std::map<std::string, std::map<std::string, StatusDraft>> drafts;
  for (const std::string& ns : namespaces) {
    auto& queues = drafts[ns];
    for (const std::string& name : policy.queue_names({.ns = ns})) {
      if (!has_variable(name)) {
        queues.try_emplace(name);
      }
    }
  }
  for (const RecordPtr& record : snapshot.workloads) {
    if (const auto queues = drafts.find(record->ns); queues != drafts.end() && !record->queue.empty()) {
      queues->second[record->queue].count(policy, *record);
    }
  }
  for (const schedule::Waiting& waiting : plan.waiting) {
    if (const auto queues = drafts.find(waiting.workload->ns); queues != drafts.end()) {
      auto& line = queues->second[waiting.workload->queue].status.line;
      if (line.size() < max_line_entries) {
        line.push_back(waiting);
      }
    }
  }
  const Value own_kinds = own_kinds_json(policy);
  std::vector<QueueStatus> statuses;
  for (auto& [ns, queues] : drafts) {
    for (auto& [name, draft] : queues) {
      draft.status.ns = ns;
      draft.status.queue = name;
      draft.status.workload_kinds = own_kinds;
      statuses.push_back(finish_status(std::move(draft), snapshot));
    }
  }
  return statuses;
}

Strings active_namespaces(const LedgerSnapshot& snapshot) {
  std::set<std::string_view> names;
  for (const RecordPtr& record : snapshot.workloads) {
    names.insert(record->ns);
  }
  for (const auto& [ns, queues] : snapshot.policy->kueue.local_queues) {
    names.insert(ns);
  }
  names.erase("");
  return {names.begin(), names.end()};
}

}  // namespace queuegate::status
