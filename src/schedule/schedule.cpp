#include "queuegate/schedule/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "budgets/budget_capacities.hpp"
#include "candidate.hpp"
#include "limits/limit_capacities.hpp"
#include "nodes/node_planner.hpp"
#include "prefetch.hpp"
#include "queuegate/decide/record_of.hpp"

namespace queuegate::schedule {
namespace {

struct InLine {
  RecordPtr record;
  std::int64_t priority = 0;
  Time since;
};

std::vector<InLine> line_of(const LedgerSnapshot& snapshot) {
  std::vector<InLine> line;
  visit_prefetched(snapshot.workloads, [&](const RecordPtr& record) {
    if (is_in_line(*record)) {
      const auto queue = snapshot.policy->find_queue(record->queue, {.ns = record->ns, .user = record->user});
      line.push_back({.record = record,
                      .priority = queue ? queue->spec->priority : 0,
                      .since = record->held_since.value_or(record->created)});
    }
  });
  std::ranges::sort(line, [](const InLine& one, const InLine& other) {
    return std::tie(other.priority, one.since, one.record->uid) <
           std::tie(one.priority, other.since, other.record->uid);
  });
  return line;
}

class Pass {
 public:
  Pass(const LedgerSnapshot& snapshot, const NodeTable& table, const NodePlan& earlier,
       const FailedReleases& failed)
      : policy_(*snapshot.policy),
        now_(snapshot.time),
        failed_(failed),
        limits_(snapshot),
        budgets_(snapshot),
        nodes_(snapshot, table, earlier) {
    plan_.waiting.reserve(snapshot.workloads.size());
  }

  void consider(const InLine& held) {
    Candidate candidate = Candidate::of(policy_, held.record);
    if (const auto failure = failed_.find(held.record->uid); failure != failed_.end()) {
      candidate.meet({.reason = {.cause = Cause::release_failed, .message = failure->second}});
    } else if (policy_.settings.mode == Mode::enforce && candidate.queue != nullptr) {
      candidate = on_best_flavor(std::move(candidate));
    }
    if (candidate.obstacle) {
      wait(candidate, held.since);
    } else {
      release(candidate);
    }
  }

  Plan finish() {
    for (auto& [account, reserved] : plan_.reserved_limits) {
      reserved.reservation = limits_.reserved_in(account);
    }
    plan_.nodes = nodes_.finish();
    plan_.wake_at = sooner(plan_.wake_at, nodes_.wake_at());
    for (const auto& [index, asks] : waiting_for_nodes_) {
      Waiting& waiting = plan_.waiting[index];
      const std::optional<Time> start = nodes_.estimate_start(*waiting.workload, asks);
      waiting.estimated_start = waiting.estimated_start ? waiting.estimated_start : start;
    }
    return std::move(plan_);
  }

 private:
  void examine(Candidate& candidate) {
    const WorkloadRecord& record = *candidate.record;
    for (std::size_t index = 0; index < candidate.limits.size(); ++index) {
      if (auto obstacle = limits_.obstacle(candidate.limits[index], end_of(record, now_))) {
        candidate.meet(std::move(*obstacle));
        candidate.full_limits.push_back(index);
      }
    }
    if (auto obstacle =
            candidate.bill ? budgets_.obstacle(*candidate.bill, record.wall_time) : std::nullopt) {
      candidate.meet(std::move(*obstacle));
      candidate.over_budget = true;
    }
    // Also behind a limit, since one that no node could hold must not reserve a share of that.
    if (candidate.queue->wait_for_nodes) {
      candidate.nodes = candidate.obstacle ? nodes_.fit_ever(record) : nodes_.fit(record);
      if (candidate.nodes.obstacle) {
        candidate.meet(std::move(*candidate.nodes.obstacle));
      }
    }
  }

  // The first that has room, starting with its own; else the first that could ever have.
  Candidate on_best_flavor(Candidate own) {
    if (own.queue->pause_scheduling && !own.queue->draining) {
      own.meet({.reason = {.cause = Cause::paused,
                           .message = fmt::format("scheduling is paused in queue {}", own.record->queue)}});
      return own;
    }
    examine(own);
    if (!own.obstacle) {
      return own;
    }
    const RecordPtr stored = own.record;
    for (WorkloadRecord& moved : other_flavors(policy_, *stored)) {
      Candidate other =
          Candidate::of(policy_, std::make_shared<const WorkloadRecord>(std::move(moved)), stored.get());
      examine(other);
      if (!other.obstacle) {
        return other;
      }
      if (own.obstacle->is_lasting() && !other.obstacle->is_lasting()) {
        own = std::move(other);
      }
    }
    return own;
  }

  void release(const Candidate& candidate) {
    const WorkloadRecord& record = *candidate.record;
    for (const Charge& charge : candidate.limits) {
      limits_.take(charge, end_of(record, now_));
    }
    if (candidate.bill) {
      budgets_.take(*candidate.bill, record.wall_time);
    }
    nodes_.release(record, candidate.nodes.placement);
    plan_.releases.push_back(candidate.record);
  }

  void wait(Candidate& candidate, Time since) {
    const Obstacle& obstacle = *candidate.obstacle;
    Waiting waiting{.workload = candidate.record};
    if (!obstacle.is_lasting()) {
      const bool is_due = is_overdue(*candidate.queue, since);
      const bool lacks_nodes = obstacle.scope == Scope::nodes;
      const auto forecast =
          is_due && lacks_nodes ? nodes_.choose(*candidate.record, candidate.nodes.asks) : std::nullopt;
      // An arrangement of several groups that packing them in order did not find.
      if (forecast && nodes_.is_free(forecast->placement)) {
        candidate.nodes.placement = forecast->placement;
        release(candidate);
        return;
      }
      waiting.estimated_start = forecast ? forecast->start : estimate(candidate);
      waiting.reserving = is_due && reserve(candidate, forecast);
      if (lacks_nodes) {
        waiting_for_nodes_.emplace_back(plan_.waiting.size(), std::move(candidate.nodes.asks));
      }
    }
    waiting.place = ++places_[{candidate.queue, candidate.record->queue}];
    waiting.reason = std::move(candidate.obstacle->reason);
    plan_.waiting.push_back(std::move(waiting));
  }

  bool is_overdue(const Queue& queue, Time since) {
    if (!queue.reserve_after) {
      return false;
    }
    const Time due = since + std::min(*queue.reserve_after, longest_span);
    if (now_ < due) {
      plan_.wake_at = sooner(plan_.wake_at, due);
    }
    return now_ >= due;
  }

  std::optional<Time> estimate(const Candidate& candidate) {
    if (candidate.obstacle->scope == Scope::nodes) {
      return std::nullopt;
    }
    const std::optional<Seconds> wall_time = candidate.record->wall_time;
    std::optional<Time> start = now_;
    if (candidate.over_budget) {
      start = budgets_.earliest(*candidate.bill, wall_time);
      plan_.wake_at = sooner(plan_.wake_at, start);
    }
    for (const std::size_t index : candidate.full_limits) {
      start = later(start, limits_.next_turn(candidate.limits[index]));
    }
    for (const std::size_t index : candidate.full_limits) {
      limits_.take_turn(candidate.limits[index], start, wall_time);
    }
    return start;
  }

  // What has room is kept along with what has not, or it would be gone by the time that the rest is free.
  bool reserve(const Candidate& candidate, const std::optional<NodeForecast>& nodes) {
    const WorkloadRecord& record = *candidate.record;
    const Obstacle& obstacle = *candidate.obstacle;
    BackfillReservation reservation{.workload = candidate.record, .start = nodes ? nodes->start : now_};
    std::vector<const Charge*> limits;
    // A budget may be short for weeks, and no limit should stand idle for that long.
    for (const Charge& charge : candidate.limits) {
      if (!candidate.over_budget && scope_of(charge) <= obstacle.scope && !limits_.is_reserved(charge)) {
        limits.push_back(&charge);
        reservation.start = later(reservation.start, limits_.earliest(charge));
      }
    }
    if (const auto& bill = candidate.bill;
        bill && scope_of(*bill) <= obstacle.scope && !budgets_.is_reserved(*bill)) {
      reservation.start = later(reservation.start, budgets_.earliest(*bill, record.wall_time));
      budgets_.reserve(*bill, reservation.start, record.wall_time);
      reservation.accounts.push_back(bill->account());
    }
    for (const Charge* charge : limits) {
      limits_.reserve(*charge, reservation.start);
      reservation.accounts.push_back(charge->account);
      plan_.reserved_limits[charge->account].priority = candidate.queue->priority;
    }
    if (nodes) {
      reservation.nodes = nodes_.reserve(record, *nodes);
    }
    const bool has_what_it_lacks = nodes || contains(reservation.accounts, obstacle.reason.topic);
    if (nodes || !reservation.accounts.empty()) {
      plan_.reservations.push_back(std::move(reservation));
    }
    return has_what_it_lacks;
  }

  const Policy& policy_;
  Time now_;
  const FailedReleases& failed_;
  LimitCapacities limits_;
  BudgetCapacities budgets_;
  NodePlanner nodes_;
  Plan plan_;
  std::map<std::pair<const Queue*, std::string>, std::size_t> places_;
  // By index in the plan's `waiting`.
  std::vector<std::pair<std::size_t, PodDemands>> waiting_for_nodes_;
};

}  // namespace

bool is_in_line(const WorkloadRecord& record) {
  return record.held_since && !record.released && !record.finished && !record.deleting;
}

bool needs_nodes(const Policy& policy) {
  return std::ranges::any_of(policy.templated_queues, &Queue::wait_for_nodes) ||
         std::ranges::any_of(policy.literal_queues,
                             [](const auto& entry) { return entry.second.wait_for_nodes; });
}

Plan plan_releases(const LedgerSnapshot& snapshot, const NodeTable& table, const NodePlan& earlier,
                   const FailedReleases& failed) {
  Pass pass(snapshot, table, earlier, failed);
  visit_prefetched(
      line_of(snapshot), [](const InLine& held) { return held.record.get(); },
      [&pass](const InLine& held) { pass.consider(held); });
  return pass.finish();
}

}  // namespace queuegate::schedule
