#include "oracle.hpp"

#include <algorithm>

#include "line_promises.hpp"
#include "nodes.hpp"

namespace queuegate::model {
namespace {

bool has_flavor_stamp(const Object& workload) {
  return workload.json["metadata"]["annotations"]["queuegate.io/flavors"].exists();
}

// The pools that a held workload may start on. Only a Job that never ran, and chose no pool itself, may move.
Strings pools_for(const Object& held, const QueueSpec& queue) {
  const bool got_pool = held.json["metadata"]["annotations"]["queuegate.io/edits"].text().find(
                            "nodeSelector") != std::string_view::npos;
  if (held.is_job() && !held.started && got_pool) {
    return queue.pools;
  }
  return !has_flavor_stamp(held) || contains(queue.pools, held.pool) ? Strings{held.pool} : Strings();
}

int size_of(const Object& job) {
  return std::min(job.parallelism, job.completions.value_or(job.parallelism));
}

bool nodes_have_room(const ApiServer& api, const Claim& claim) {
  const bool others_wait = std::ranges::any_of(api.all(ObjectKind::pod), [](const auto& pod) {
    return pod.second->node.empty() && !pod.second->suspended;
  });
  int room = 0;
  for (const std::string& node : all_pools) {
    room += claim.pool.empty() || claim.pool == node ? free_gpus(api, node) / claim.gpus : 0;
  }
  return !others_wait && room >= claim.pods;
}

}  // namespace

bool Oracle::is_enforced(const Write& write) const {
  if (write.author == Author::controller) {
    return write.before || !unedited_jobs_.contains(write.object().owner_uid);
  }
  const bool is_outdated =
      write.approved && *write.approved < timeline_.now() && *write.approved <= conditions_changed_at_;
  return !site_.warns && !is_outdated && write.approved;
}

bool Oracle::is_excused(const Write& write) const {
  if (write.author == Author::user && write.before) {
    const Object& before = *write.before;
    const Object& after = *write.after;
    // A resume by hand completes a release that is pending, and that release may be older than the policy.
    const bool completes_old_release = before.held && !after.suspended &&
                                       timeline_.now() < conditions_changed_at_ + 2 * pending_charge_lifetime;
    // The census leaves out the pods of this Job, and the Job only takes up the places of its own pods.
    const bool stays_within_own_pods =
        census_.has_outdated_stamps(after) && !before.suspended && before.identity == after.identity &&
        census_.most_claim_of(after).pods <= census_.most_claim_of(before).pods;
    // A Job stays charged for a moment after it is scaled down, and may go back to a size that it had before
    // the conditions changed.
    const bool takes_size_back = std::ranges::any_of(api_.history(), [&](const Write& earlier) {
      return earlier.before && earlier.after && earlier.before->uid == after.uid &&
             earlier.before->identity.queue == after.identity.queue &&
             size_of(*earlier.before) >= size_of(after) && size_of(*earlier.after) < size_of(after) &&
             timeline_.now() < earlier.time + 2 * pod_watch_lag &&
             timeline_.now() < conditions_changed_at_ + 2 * pod_watch_lag;
    });
    if (completes_old_release || stays_within_own_pods || takes_size_back) {
      return true;
    }
  }
  return !is_enforced(write) || (write.author != Author::controller && leader_is_misled_);
}

void Oracle::check_write(const Write& write) {
  const Object& object = write.object();
  census_.observe(write, is_enforced(write));
  meter_.update(timeline_.now());
  const Totals before = std::exchange(totals_, census_.totals(census_.least_claims()));
  if (!is_excused(write)) {
    check_limits(write, before);
    if (write.author != Author::controller) {
      check_budget(write);
      check_start(write);
      check_line_promises(site_, api_, write);
    }
  }
  if (!is_enforced(write)) {
    leader_is_misled_ = true;
    conditions_changed_at_ = timeline_.now();
  }
  if (!object.replaces_terminating_pods) {
    unedited_jobs_.erase(object.uid);
  } else if (write.author != Author::controller && (!is_enforced(write) || !census_.is_counted(object))) {
    unedited_jobs_.insert(object.uid);
  }
}

void Oracle::around_policy_edit(const std::function<void()>& edit) {
  meter_.update(timeline_.now());
  const RuleSpec rule = site_.rule;
  edit();
  if (rule.limits != site_.rule.limits || rule.licensed_only != site_.rule.licensed_only) {
    census_.outdate_all_stamps();
  }
  meter_.update(timeline_.now());
  totals_ = census_.totals(census_.least_claims());
  conditions_changed_at_ = timeline_.now();
}

void Oracle::leader_caught_up() {
  if (std::exchange(leader_is_misled_, false)) {
    conditions_changed_at_ = timeline_.now();
  }
  meter_.leader_caught_up(timeline_.now());
}

void Oracle::check_limits(const Write& write, const Totals& before) const {
  for (const auto& [account, total] : totals_) {
    if (total <= account.limit->max) {
      continue;
    }
    const auto earlier = before.find(account);
    if (earlier == before.end() || earlier->second < total) {
      throw Violation("no limit is passed",
                      fmt::format("{} brings {} to {} under a limit of {} (subject '{}', pool '{}')",
                                  write.object().name, resource_name(account.limit->unit), total,
                                  account.limit->max, account.subject, account.limit->pool));
    }
  }
}

void Oracle::check_budget(const Write& write) const {
  const Object& workload = *write.after;
  const Time now = timeline_.now();
  const auto key = meter_.key_of(workload.identity);
  const bool was_there = write.before && meter_.key_of(write.before->identity) == key;
  if (!key ||
      meter_.least_promise(workload, now) <= (was_there ? meter_.least_promise(*write.before, now) : 0)) {
    return;
  }
  const BudgetSpec& budget = *site_.queue(workload.identity.queue)->budget;
  if (now < budget.start && (!was_there || write.before->suspended)) {
    throw Violation("nothing starts before its budget does", workload.name);
  }
  const Meter::Reading spent = meter_.reading(*key);
  const double promised = meter_.least_promises(*key, now);
  if (spent.least - spent.error + promised > budget.amount) {
    throw Violation("no budget is passed",
                    fmt::format("with {}, {:.0f} is spent and {:.0f} is promised of {}", workload.name,
                                spent.least, promised, budget.amount));
  }
}

void Oracle::check_start(const Write& write) const {
  const Object& workload = *write.after;
  const QueueSpec* queue = site_.queue(workload.identity.queue);
  if (queue == nullptr || queue->removed || workload.suspended || workload.finished ||
      (write.before && !write.before->suspended)) {
    return;
  }
  if (queue->paused) {
    throw Violation("nothing starts in a paused queue", workload.name);
  }
  if (write.author == Author::release_loop && has_flavor_stamp(workload) && !queue->pools.empty() &&
      !contains(queue->pools, workload.pool)) {
    throw Violation("nothing is released onto a flavor that is gone", workload.name);
  }
}

bool Oracle::can_afford(const Identity& identity, double cost) const {
  const auto key = meter_.key_of(identity);
  if (!key) {
    return true;
  }
  const BudgetSpec& budget = *site_.queue(identity.queue)->budget;
  const Meter::Reading spent = meter_.reading(*key);
  return timeline_.now() >= budget.start &&
         spent.most + spent.error + meter_.most_promises(*key) + cost <= budget.amount;
}

bool Oracle::fits(const Object& held, const std::string& pool) const {
  Claim claim = census_.most_claim_of(held);
  claim.pool = pool;
  claim.released = true;
  std::vector<Claim> claims = census_.most_claims();
  std::ranges::replace(claims, claim.uid, claim, &Claim::uid);
  const Totals totals = census_.totals(claims);
  for (const auto& [account, own] : census_.totals({claim})) {
    const bool is_new = account.limit->waits || (!account.limit->pool.empty() && pool != held.pool);
    if (is_new && totals.at(account) > account.limit->max) {
      return false;
    }
  }
  const QueueSpec& queue = *site_.queue(held.identity.queue);
  const bool waits_for_money = queue.budget && queue.budget->waits;
  const double cost =
      waits_for_money ? claim.pods * claim.gpus * static_cast<double>(held.wall_time->count()) : 0;
  return can_afford(held.identity, cost) && (!queue.waits_for_nodes || nodes_have_room(api_, claim));
}

void Oracle::check_that_all_that_fits_has_started() const {
  // The oracle does not know the accounts of an orphaned pod whose stamps are outdated.
  if (std::ranges::any_of(api_.all(ObjectKind::pod), [this](const auto& pod) {
        return pod.second->is_workload() && !pod.second->finished && census_.has_outdated_stamps(*pod.second);
      })) {
    return;
  }
  // A workload that is alone cannot be behind a backfill reservation.
  const bool others_may_reserve = site_.reserves && census_.most_claims().size() > 1;
  for (const ObjectKind kind : {ObjectKind::job, ObjectKind::pod}) {
    for (const auto& stored : api_.all(kind)) {
      const ObjectPtr& held = stored.second;

      const QueueSpec* queue = site_.queue(held->identity.queue);
      if (!held->held || held->finished || queue == nullptr) {
        continue;
      }
      const bool may_start = (!queue->paused || queue->removed) && !others_may_reserve &&
                             !may_wait_in_line(site_, api_, *held, timeline_.now());
      const auto fits_there = [&](const std::string& pool) { return fits(*held, pool); };
      if (site_.warns || (may_start && std::ranges::any_of(pools_for(*held, *queue), fits_there))) {
        throw Violation("all that fits starts", held->name + " is still held");
      }
    }
  }
}

void Oracle::check_spend(const LedgerSnapshot& snapshot) const {
  std::map<Meter::Key, double> stated;
  for (const auto& [account, usage] : snapshot.budgets) {
    stated[{usage.bill.budget->name, usage.bill.subject}] = std::stod(usage.periods.at(0).spent.str());
  }
  for (const auto& reading : meter_.readings()) {
    const Meter::Key& key = reading.first;

    const auto is_named = [&key](const QueueSpec& queue) {
      return queue.budget && queue.budget->name == key.first;
    };
    if (std::ranges::any_of(site_.queues, is_named)) {
      stated.try_emplace(key, 0);
    }
  }
  for (const auto& [key, spent] : stated) {
    const Meter::Reading reading = meter_.reading(key);
    if (spent < reading.least - reading.error || spent > reading.most + reading.error) {
      throw Violation("spend is what has run",
                      fmt::format("the ledger has {} for {}/{}, and not {:.0f} to {:.0f} give or take {:.0f}",
                                  spent, key.first, key.second, reading.least, reading.most, reading.error));
    }
  }
}

void Oracle::check_runs(const std::vector<accounting::Run>& runs, const LedgerSnapshot& snapshot) const {
  std::map<Meter::Key, double> taken;
  for (const accounting::Run& run : runs) {
    for (const auto& [budget, account, cost] : run.budgets) {
      taken[{budget, account}] += cost.approximate();
    }
  }
  for (const auto& [key, reading] : meter_.readings()) {
    const double by_runs = taken[key];
    if (by_runs < reading.least - reading.error || by_runs > reading.most + reading.error) {
      throw Violation(
          "the runs are what has run",
          fmt::format("they took {} from {}/{}, and not {:.0f} to {:.0f} give or take {:.0f}", by_runs,
                      key.first, key.second, reading.least, reading.most, reading.error));
    }
  }
  for (const auto& [account, usage] : snapshot.budgets) {
    const Meter::Key key{usage.bill.budget->name, usage.bill.subject};
    const auto* queue = std::ranges::find_if(site_.queues, [&key](const QueueSpec& each) {
      return each.budget && each.budget->name == key.first && !each.budget->was_restarted;
    });
    if (queue == site_.queues.end() || !queue->budget) {
      continue;
    }
    const BudgetPeriod& period = usage.periods.at(0);
    const double by_budget = (period.window.amount - period.amount + period.spent).approximate();
    if (std::abs(taken[key] - queue->budget->credited - by_budget) > meter_.reading(key).error) {
      throw Violation("a budget's spend is the sum of its runs, less its Credits",
                      fmt::format("{} has {}, the runs {} and the Credits {}", account, by_budget, taken[key],
                                  queue->budget->credited));
    }
  }
}

}  // namespace queuegate::model
