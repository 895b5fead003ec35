#include "pass.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "awaited.hpp"
#include "queuegate/decide/record_of.hpp"
#include "queuegate/ledger/line/reservations.hpp"
#include "requested_wait.hpp"

namespace queuegate::schedule {
namespace {

void meet_failure(const FailedReleases::Problems& problems, const std::string& key, Candidate& candidate) {
  if (const auto found = problems.find(key); found != problems.end()) {
    candidate.meet({.reason = {.cause = Cause::release_failed, .message = found->second}});
  }
}

Resources node_capacity_for_shares(const PassInputs& inputs) {
  Resources capacity;
  if (inputs.snapshot.policy->settings.fair_share) {
    for (const auto& node : inputs.table.nodes) {
      capacity += node->allocatable;
    }
  }
  return capacity;
}

void widen(Rivals& rivals, Scope scope, const std::string& name) {
  if (scope >= rivals.scope) {
    rivals = {.scope = scope, .name = scope >= Scope::site ? "" : name};
  }
}

}  // namespace

Pass::Pass(const PassInputs& inputs, BudgetCapacities& budgets, Detail detail)
    : snapshot_(inputs.snapshot),
      policy_(*snapshot_.policy),
      now_(snapshot_.time),
      failed_(inputs.failed),
      ignores_nodes_(inputs.table.ignored),
      detail_(detail),
      limits_(snapshot_),
      budgets_(budgets),
      nodes_(snapshot_, inputs.table, inputs.earlier.nodes),
      plan_{.node_capacity = node_capacity_for_shares(inputs)},
      order_(snapshot_, inputs.earlier, plan_.node_capacity) {
  const std::vector<Turn>& turns = order_.turns();
  plan_.wake_at = turns.empty() ? std::nullopt : snapshot_.next_expiry;
  plan_.exchanged_places = order_.exchanged_places();
  if (detail == Detail::places) {
    left_.resize(turns.size());
  } else {
    plan_.waiting.reserve(turns.size());
  }
  if (has_acting_reservation(policy_, now_)) {
    plan_.calendar = calendar_ = std::make_shared<Calendar>(snapshot_, inputs.table);
    open_at(turns.empty() ? std::nullopt : calendar_->next_change());
  }
  for (const BackfillReservation& reservation : inputs.earlier.reservations) {
    earlier_reservations_.emplace(reservation.workload->uid, &reservation);
  }
  const std::vector<bool> is_released = release_into_kept_resources();
  order_.walk([&](std::size_t turn) {
    turn_ = turn;
    return is_released[turn] || consider(turns[turn].record) != nullptr;
  });
}

// What a Reservation keeps goes to its workloads before any other workload can get a backfill reservation
// for it. The result is by turn.
std::vector<bool> Pass::release_into_kept_resources() {
  std::vector<bool> is_released(order_.turns().size());
  if (calendar_ && calendar_->keeps_resources_now()) {
    order_.walk([&](std::size_t turn) -> bool {
      const RecordPtr& held = order_.turns()[turn].record;
      if (calendar_->keeps_resources_for(*held)) {
        const Candidate candidate = candidate_for(held);
        is_released[turn] =
            !candidate.obstacle && calendar_->is_within_kept(entrant_of(candidate)) && release(candidate);
      }
      return is_released[turn];
    });
  }
  return is_released;
}

void Pass::open_at(std::optional<Time> time) {
  plan_.opens_at = sooner(plan_.opens_at, time);
  plan_.wake_at = sooner(plan_.wake_at, time);
}

Entrant Pass::entrant_of(const Candidate& candidate) const {
  return {.record = *candidate.record,
          .limits = candidate.shared_limits,
          .can_avoid_nodes = candidate.queue->wait_for_nodes && !ignores_nodes_};
}

Candidate Pass::candidate_for(const RecordPtr& held) {
  Candidate candidate = Candidate::of(policy_, now_, held);
  const bool is_enforced = policy_.settings.mode == Mode::enforce;
  if (std::optional<Reason> reason = is_enforced ? requested_wait(snapshot_, *held) : std::nullopt) {
    open_at(reason->cause == Cause::not_before ? held->request().not_before : std::nullopt);
    candidate.meet({.reason = std::move(*reason)});
  }
  meet_failure(failed_.by_uid, held->uid, candidate);
  if (auto awaited = is_enforced ? awaited_objects(*held, now_) : std::nullopt) {
    candidate.meet(std::move(awaited->obstacle));
    open_at(awaited->until);
  }
  if (!candidate.obstacle && is_enforced) {
    candidate = on_best_flavor(std::move(candidate));
  }
  // A workload that has to wait anyway keeps its own reason.
  if (!candidate.obstacle) {
    meet_failure(failed_.by_namespace, held->ns, candidate);
  }
  return candidate;
}

RecordPtr Pass::consider(const RecordPtr& held) {
  Candidate candidate = candidate_for(held);
  return candidate.obstacle ? wait(candidate) : release(candidate);
}

Plan Pass::capacity_so_far() const {
  Plan plan{
      .reserved_limits = plan_.reserved_limits, .nodes = nodes_.capacity_so_far(), .calendar = calendar_};
  for (auto& [account, reserved] : plan.reserved_limits) {
    reserved.reservation = limits_.reserved_in(account);
  }
  return plan;
}

Plan Pass::finish() {
  for (auto& [account, reserved] : plan_.reserved_limits) {
    reserved.reservation = limits_.reserved_in(account);
  }
  plan_.nodes = nodes_.finish();
  plan_.wake_at = sooner(plan_.wake_at, nodes_.wake_at());
  for (const auto& [index, demands] : waiting_for_nodes_) {
    Waiting& waiting = plan_.waiting[index];
    const std::optional<Time> start = nodes_.estimate_start(*waiting.workload, demands);
    waiting.estimated_start = waiting.estimated_start ? waiting.estimated_start : start;
  }
  if (detail_ == Detail::places) {
    plan_.waiting = with_places(order_, std::move(left_));
  }
  return std::move(plan_);
}

void Pass::examine(Candidate& candidate) {
  const WorkloadRecord& record = *candidate.record;
  for (std::size_t index = 0; index < candidate.limits.size(); ++index) {
    if (auto obstacle = limits_.obstacle(candidate.limits[index], end_of(record, now_))) {
      candidate.meet(std::move(*obstacle));
      candidate.full_limits.push_back(index);
    }
  }
  for (std::size_t index = 0; index < candidate.bills.size(); ++index) {
    const Bill& bill = candidate.bills[index];
    if (auto obstacle = budgets_.obstacle(bill, record.wall_time)) {
      candidate.meet(std::move(*obstacle));
      candidate.short_bills.push_back(index);
      open_at(now_ < bill.start() ? std::optional(bill.start()) : std::nullopt);
      open_at(budgets_.earliest(bill, record.wall_time));
    }
  }
  const CalendarFit calendar = calendar_ ? calendar_->fit(entrant_of(candidate), now_) : CalendarFit();
  if (calendar.conflict) {
    keep_out(candidate, *calendar.conflict);
  }
  // The nodes are checked even when a limit already blocks the workload. If no node can ever hold the
  // workload, it must not reserve part of the limit.
  if (candidate.queue->wait_for_nodes && !ignores_nodes_) {
    examine_nodes(candidate, calendar.avoided);
  }
}

void Pass::keep_out(Candidate& candidate, const Conflict& conflict) {
  candidate.is_kept_out = true;
  if (const Reservation* repeating = too_frequent_reservation(policy_, *candidate.record, now_)) {
    candidate.meet({.reason = {.cause = Cause::never_fits,
                               .topic = "reservation/" + repeating->name,
                               .message = too_frequent_text(*repeating, *candidate.record)}});
    return;
  }
  // Smaller workloads can go on running beside kept resources, and could shut a large one out of every gap
  // between the repeats. So that one may get a backfill reservation. Closed nodes are empty afterwards
  // anyway.
  const Reservation& reservation = policy_.reservations[conflict.reservation];
  candidate.meet({.reason = calendar_->reason_for(conflict),
                  .scope = entrant_of(candidate).can_avoid_nodes ? Scope::nodes : Scope::site,
                  .outlasts_others = reservation.closes_nodes() || reservation.days.empty()});
}

void Pass::examine_nodes(Candidate& candidate, const std::vector<Conflict>& avoided) {
  const WorkloadRecord& record = *candidate.record;
  NodeFit& fit = candidate.nodes = nodes_.fit_ever(record);
  NodeFit on_all_nodes;
  if (!fit.obstacle && !avoided.empty()) {
    on_all_nodes = fit;
    std::vector<std::size_t> reservations;
    std::ranges::transform(avoided, std::back_inserter(reservations), &Conflict::reservation);
    std::shared_ptr<const Strings>& closed = closed_nodes_[reservations];
    closed = closed ? closed : std::make_shared<const Strings>(calendar_->nodes_of(reservations));
    if (!nodes_.close_nodes(fit, closed)) {
      keep_out(candidate, avoided.front());
    }
  }
  if (!fit.obstacle && !candidate.obstacle) {
    nodes_.place(record, fit);
    if (fit.obstacle && fit.closed_nodes) {
      nodes_.place(record, on_all_nodes);
    }
    if (fit.obstacle && fit.closed_nodes && !on_all_nodes.obstacle) {
      fit.obstacle->reason = calendar_->reason_for(avoided.front());
      fit.obstacle->reason.message += "; the other nodes have no room for it";
    }
  }
  if (fit.obstacle) {
    candidate.meet(std::move(*fit.obstacle));
  }
}

// Gives the first flavor on which the workload can start now, beginning with the workload's own flavor. If
// there is none, gives the first flavor on which the workload could ever start.
Candidate Pass::on_best_flavor(Candidate own) {
  if (own.queue->pause_scheduling && !own.queue->draining) {
    own.meet({.reason = {.cause = Cause::paused,
                         .message = fmt::format("scheduling is paused in queue {}", own.record->queue)}});
    return own;
  }
  if (own.lost_flavor.empty()) {
    examine(own);
  } else {
    own.meet({.reason = {.cause = Cause::never_fits,
                         .topic = "flavor",
                         .message = fmt::format("queue {} no longer offers its flavor {}", own.record->queue,
                                                own.lost_flavor)}});
  }
  if (!own.obstacle) {
    return own;
  }
  const RecordPtr stored = own.record;
  for (WorkloadRecord& moved : other_flavors(policy_, *stored)) {
    Candidate other =
        Candidate::of(policy_, now_, std::make_shared<const WorkloadRecord>(std::move(moved)), stored.get());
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

RecordPtr Pass::release(const Candidate& candidate) {
  const WorkloadRecord& record = *candidate.record;
  for (const Charge& charge : candidate.limits) {
    limits_.take(charge, end_of(record, now_));
  }
  for (const Bill& bill : candidate.bills) {
    budgets_.take(bill, record.wall_time);
  }
  if (calendar_) {
    calendar_->take(entrant_of(candidate), now_);
  }
  nodes_.release(record, candidate.nodes);
  return plan_.releases.emplace_back(candidate.record);
}

RecordPtr Pass::wait(Candidate& candidate) {
  const Obstacle& obstacle = *candidate.obstacle;
  Waiting waiting{.workload = candidate.record};
  const bool stands_aside = obstacle.is_lasting();
  const bool lacks_nodes = !stands_aside && obstacle.scope == Scope::nodes;
  const UnboundPodSets& pod_sets = candidate.nodes.pod_sets;
  const SuitableNodes* nodes = lacks_nodes && !pod_sets.empty()
                                   ? std::ranges::max_element(pod_sets, {}, &UnboundPodSet::pods)->suitable
                                   : nullptr;
  if (!stands_aside) {
    const bool is_due = is_overdue(candidate);
    const BackfillReservation* earlier = reservation_to_renew(candidate);
    const bool reserves_nodes =
        is_due && (lacks_nodes || (earlier != nullptr && earlier->scope == Scope::nodes));
    const auto forecast = reserves_nodes ? nodes_.choose(*candidate.record, pod_sets) : std::nullopt;
    // The forecast may find a placement of several pod sets that packing them in order did not find.
    if (forecast && lacks_nodes && !candidate.is_kept_out && nodes_.is_free(forecast->placement)) {
      candidate.nodes.placement = forecast->placement;
      return release(candidate);
    }
    if (detail_ == Detail::rough_estimates) {
      waiting.estimated_start = forecast && lacks_nodes ? forecast->start : estimate(candidate);
    }
    if (detail_ == Detail::rough_estimates && lacks_nodes) {
      waiting_for_nodes_.emplace_back(plan_.waiting.size(), pod_sets);
    }
    const bool is_first = policy_.settings.fair_share && is_first_to_await(obstacle, nodes);
    waiting.reserving = is_due && reserve(candidate, earlier, forecast, is_first);
  }
  waiting.reason = std::move(candidate.obstacle->reason);
  if (detail_ == Detail::places) {
    left_[turn_] = {.waiting = std::move(waiting), .nodes = nodes, .stands_aside = stands_aside};
  } else {
    plan_.waiting.push_back(std::move(waiting));
  }
  return nullptr;
}

bool Pass::is_first_to_await(const Obstacle& obstacle, const SuitableNodes* nodes) {
  return nodes != nullptr ? awaited_nodes_.insert(nodes).second
                          : awaited_topics_.insert(obstacle.reason.topic).second;
}

bool Pass::is_overdue(const Candidate& candidate) {
  const Queue& queue = *candidate.queue;
  if (!queue.reserve_after) {
    return false;
  }
  if (candidate.record->request().admin.verb == AdminVerb::top) {
    return true;
  }
  const Time due = arrival_of(*candidate.record) + std::min(*queue.reserve_after, longest_span);
  if (now_ < due) {
    plan_.wake_at = sooner(plan_.wake_at, due);
  }
  return now_ >= due;
}

std::optional<Time> Pass::estimate(const Candidate& candidate) {
  if (candidate.obstacle->scope == Scope::nodes || candidate.is_kept_out) {
    return std::nullopt;
  }
  const std::optional<Seconds> wall_time = candidate.record->wall_time;
  std::optional<Time> start = now_;
  for (const std::size_t index : candidate.short_bills) {
    start = later(start, budgets_.earliest(candidate.bills[index], wall_time));
  }
  for (const std::size_t index : candidate.full_limits) {
    start = later(start, limits_.next_turn(candidate.limits[index]));
  }
  for (const std::size_t index : candidate.full_limits) {
    limits_.take_turn(candidate.limits[index], start, wall_time);
  }
  return start;
}

// A workload that backfills can use up a budget or a narrower limit of the reserving workload, such as that
// of their common user. The earlier reservation stays as wide as it was if those have room again by its
// start, or else a series of such workloads would starve the reserving one. Null: there is none to renew.
const BackfillReservation* Pass::reservation_to_renew(const Candidate& candidate) {
  const auto found = earlier_reservations_.find(candidate.record->uid);
  if (found == earlier_reservations_.end() || !found->second->start || candidate.is_kept_out) {
    return nullptr;
  }
  const BackfillReservation& earlier = *found->second;
  const auto is_in_time = [&earlier](std::optional<Time> time) { return time && time <= earlier.start; };
  const auto limit_allows = [&](std::size_t index) {
    const Charge& limit = candidate.limits[index];
    return scope_of(limit) >= earlier.scope ||
           (!limits_.is_reserved(limit) && is_in_time(limits_.earliest(limit)));
  };
  const auto budget_allows = [&](std::size_t index) {
    const Bill& bill = candidate.bills[index];
    return !budgets_.is_reserved(bill) && is_in_time(budgets_.earliest(bill, candidate.record->wall_time));
  };
  return std::ranges::all_of(candidate.full_limits, limit_allows) &&
                 std::ranges::all_of(candidate.short_bills, budget_allows)
             ? &earlier
             : nullptr;
}

// Capacity that is free now is reserved along with the capacity that the workload lacks, or else it would be
// gone by the time that the rest is free. True if the workload got a reservation for what it lacks.
bool Pass::reserve(const Candidate& candidate, const BackfillReservation* earlier,
                   std::optional<NodeForecast> nodes, bool is_first) {
  const WorkloadRecord& record = *candidate.record;
  const Scope scope = std::max(candidate.obstacle->scope, earlier == nullptr ? Scope::user : earlier->scope);
  BackfillReservation reservation{.workload = candidate.record, .start = nodes ? nodes->start : now_};
  Rivals rivals{.scope = nodes ? Scope::nodes : Scope::user};
  std::vector<const Charge*> limits;
  for (const Charge& charge : candidate.limits) {
    // A budget may be short for weeks, and no limit should stand idle for that long.
    const bool can_pay =
        candidate.short_bills.empty() || (earlier != nullptr && contains(earlier->accounts, charge.account));
    if (can_pay && scope_of(charge) <= scope && !limits_.is_reserved(charge)) {
      limits.push_back(&charge);
      widen(rivals, scope_of(charge), scope_of(charge) == Scope::queue ? charge.queue : charge.subject);
      reservation.start = later(reservation.start, limits_.earliest(charge));
    }
  }
  std::vector<const Bill*> bills;
  for (const Bill& bill : candidate.bills) {
    if (bill.rate != Rate() && scope_of(bill) <= scope && !budgets_.is_reserved(bill)) {
      bills.push_back(&bill);
      reservation.start = later(reservation.start, budgets_.earliest(bill, record.wall_time));
    }
  }
  for (const Bill* bill : bills) {
    budgets_.reserve(*bill, reservation.start, record.wall_time);
    reservation.accounts.push_back(bill->account());
    widen(rivals, scope_of(*bill), bill->subject);
  }
  if (calendar_ && reservation.start && (nodes || !limits.empty())) {
    const Time start = calendar_->first_start(entrant_of(candidate), *reservation.start);
    reservation.start = start;
    // A workload that waits for its own user's limit holds back nobody else.
    if (scope >= Scope::queue) {
      calendar_->take(entrant_of(candidate), start);
    }
  }
  for (const Charge* charge : limits) {
    limits_.reserve(*charge, reservation.start);
    reservation.accounts.push_back(charge->account);
    plan_.reserved_limits[charge->account].priority = candidate.queue->priority;
  }
  if (nodes) {
    nodes->start = std::max(nodes->start, reservation.start);
    reservation.nodes = nodes_.reserve(record, *nodes);
  }
  const bool has_what_it_lacks = nodes || contains(reservation.accounts, candidate.obstacle->reason.topic);
  if (nodes || !reservation.accounts.empty()) {
    reservation.scope = rivals.scope;
    reservation.rivals = is_first ? std::optional(std::move(rivals)) : std::nullopt;
    plan_.reservations.push_back(std::move(reservation));
  }
  return has_what_it_lacks;
}

}  // namespace queuegate::schedule
