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

namespace queuegate::dispatch {
namespace {

struct InLine {
  FactsPtr facts;
  std::int64_t priority = 0;
  Time since;
};

std::vector<InLine> line_of(const LedgerSnapshot& snapshot) {
  std::vector<InLine> line;
  visit_prefetched(snapshot.workloads, [&](const FactsPtr& facts) {
    if (is_in_line(*facts)) {
      const auto queue = snapshot.policy->find_queue(facts->queue, {.ns = facts->ns, .user = facts->user});
      line.push_back({.facts = facts,
                      .priority = queue ? queue->spec->priority : 0,
                      .since = facts->held_since.value_or(facts->created)});
    }
  });
  std::ranges::sort(line, [](const InLine& one, const InLine& other) {
    return std::tie(other.priority, one.since, one.facts->uid) <
           std::tie(one.priority, other.since, other.facts->uid);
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
    Candidate candidate = Candidate::of(policy_, held.facts);
    if (const auto failure = failed_.find(held.facts->uid); failure != failed_.end()) {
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
    for (auto& [account, kept] : plan_.kept_limits) {
      kept.keep = limits_.kept_in(account);
    }
    plan_.nodes = nodes_.finish();
    plan_.review_at = sooner(plan_.review_at, nodes_.review_at());
    for (const auto& [index, asks] : waiting_for_nodes_) {
      Waiting& waiting = plan_.waiting[index];
      const std::optional<Time> start = nodes_.foresee(*waiting.workload, asks);
      waiting.estimated_start = waiting.estimated_start ? waiting.estimated_start : start;
    }
    return std::move(plan_);
  }

 private:
  void examine(Candidate& candidate) {
    const Facts& facts = *candidate.facts;
    for (std::size_t index = 0; index < candidate.limits.size(); ++index) {
      if (auto obstacle = limits_.obstacle(candidate.limits[index], end_of(facts, now_))) {
        candidate.meet(std::move(*obstacle));
        candidate.full_limits.push_back(index);
      }
    }
    if (auto obstacle = candidate.bill ? budgets_.obstacle(*candidate.bill, facts.wall_time) : std::nullopt) {
      candidate.meet(std::move(*obstacle));
      candidate.over_budget = true;
    }
    // Also behind a limit, since one that no node could hold must not reserve a share of that.
    if (candidate.queue->wait_for_nodes) {
      candidate.nodes = candidate.obstacle ? nodes_.fit_ever(facts) : nodes_.fit(facts);
      if (candidate.nodes.obstacle) {
        candidate.meet(std::move(*candidate.nodes.obstacle));
      }
    }
  }

  // The first that has room, starting with its own; else the first that could ever have.
  Candidate on_best_flavor(Candidate own) {
    if (own.queue->pause_scheduling && !own.queue->draining) {
      own.meet({.reason = {.cause = Cause::paused,
                           .message = fmt::format("scheduling is paused in queue {}", own.facts->queue)}});
      return own;
    }
    examine(own);
    if (!own.obstacle) {
      return own;
    }
    const FactsPtr stored = own.facts;
    for (Facts& moved : other_flavors(policy_, *stored)) {
      Candidate other = Candidate::of(policy_, std::make_shared<const Facts>(std::move(moved)), stored.get());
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
    const Facts& facts = *candidate.facts;
    for (const Charge& charge : candidate.limits) {
      limits_.take(charge, end_of(facts, now_));
    }
    if (candidate.bill) {
      budgets_.take(*candidate.bill, facts.wall_time);
    }
    nodes_.release(facts, candidate.nodes.spread);
    plan_.releases.push_back(candidate.facts);
  }

  void wait(Candidate& candidate, Time since) {
    const Obstacle& obstacle = *candidate.obstacle;
    Waiting waiting{.workload = candidate.facts};
    if (!obstacle.is_lasting()) {
      const bool is_due = is_overdue(*candidate.queue, since);
      const bool lacks_nodes = obstacle.breadth == Breadth::nodes;
      const auto prospect =
          is_due && lacks_nodes ? nodes_.choose(*candidate.facts, candidate.nodes.asks) : std::nullopt;
      // An arrangement of several groups that packing them in order did not find.
      if (prospect && nodes_.is_free(prospect->spread)) {
        candidate.nodes.spread = prospect->spread;
        release(candidate);
        return;
      }
      waiting.estimated_start = prospect ? prospect->start : estimate(candidate);
      waiting.reserving = is_due && reserve(candidate, prospect);
      if (lacks_nodes) {
        waiting_for_nodes_.emplace_back(plan_.waiting.size(), std::move(candidate.nodes.asks));
      }
    }
    waiting.place = ++places_[{candidate.queue, candidate.facts->queue}];
    waiting.reason = std::move(candidate.obstacle->reason);
    plan_.waiting.push_back(std::move(waiting));
  }

  bool is_overdue(const Queue& queue, Time since) {
    if (!queue.reserve_after) {
      return false;
    }
    const Time due = since + std::min(*queue.reserve_after, longest_span);
    if (now_ < due) {
      plan_.review_at = sooner(plan_.review_at, due);
    }
    return now_ >= due;
  }

  std::optional<Time> estimate(const Candidate& candidate) {
    if (candidate.obstacle->breadth == Breadth::nodes) {
      return std::nullopt;
    }
    const std::optional<Seconds> wall_time = candidate.facts->wall_time;
    std::optional<Time> start = now_;
    if (candidate.over_budget) {
      start = budgets_.earliest(*candidate.bill, wall_time);
      plan_.review_at = sooner(plan_.review_at, start);
    }
    for (const std::size_t index : candidate.full_limits) {
      start = later(start, limits_.next_turn(candidate.limits[index]));
    }
    for (const std::size_t index : candidate.full_limits) {
      limits_.book_turn(candidate.limits[index], start, wall_time);
    }
    return start;
  }

  // What has room is kept along with what has not, or it would be gone by the time that the rest is free.
  bool reserve(const Candidate& candidate, const std::optional<Prospect>& nodes) {
    const Facts& facts = *candidate.facts;
    const Obstacle& obstacle = *candidate.obstacle;
    Reservation reservation{.holder = candidate.facts, .start = nodes ? nodes->start : now_};
    std::vector<const Charge*> limits;
    // A budget may be short for weeks, and no limit should stand idle for that long.
    for (const Charge& charge : candidate.limits) {
      if (!candidate.over_budget && breadth_of(charge) <= obstacle.breadth && !limits_.is_kept(charge)) {
        limits.push_back(&charge);
        reservation.start = later(reservation.start, limits_.earliest(charge));
      }
    }
    if (const auto& bill = candidate.bill;
        bill && breadth_of(*bill) <= obstacle.breadth && !budgets_.is_kept(*bill)) {
      reservation.start = later(reservation.start, budgets_.earliest(*bill, facts.wall_time));
      budgets_.keep(*bill, reservation.start, facts.wall_time);
      reservation.accounts.push_back(bill->account());
    }
    for (const Charge* charge : limits) {
      limits_.keep(*charge, reservation.start);
      reservation.accounts.push_back(charge->account);
      plan_.kept_limits[charge->account].priority = candidate.queue->priority;
    }
    if (nodes) {
      reservation.nodes = nodes_.keep(facts, *nodes);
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
  LimitRooms limits_;
  BudgetRooms budgets_;
  NodeLine nodes_;
  Plan plan_;
  std::map<std::pair<const Queue*, std::string>, std::size_t> places_;
  // By index in the plan's `waiting`.
  std::vector<std::pair<std::size_t, Asks>> waiting_for_nodes_;
};

}  // namespace

bool is_in_line(const Facts& facts) {
  return facts.held_since && !facts.released && !facts.finished && !facts.deleting;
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
      line_of(snapshot), [](const InLine& held) { return held.facts.get(); },
      [&pass](const InLine& held) { pass.consider(held); });
  return pass.finish();
}

}  // namespace queuegate::dispatch
