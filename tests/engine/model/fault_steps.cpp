#include "steps.hpp"

namespace queuegate::model {
namespace {

// The engine tolerates a watch that lags by less than 3 s.
bool delay_watch(World& world, Dice& dice, ObjectKind kind) {
  const Millis lag = dice.millis(300, 2900);
  const bool in_one_burst = dice.one_in(2);
  world.journal.note("    by {} ms{}", lag.count(), in_one_burst ? ", and then all at once" : "");
  in_one_burst ? world.replicas.leader().silence(kind, lag) : world.replicas.leader().delay(kind, lag);
  if (Replica* standby = world.replicas.standby()) {
    standby->delay(kind, dice.millis(0, 2900));
  }
  return true;
}

bool lose_events(World& world, Dice& dice) {
  const bool of_jobs = dice.one_in(2);
  const Millis outage = dice.millis(100, dice.one_in(4) ? 20'000 : 1000);
  world.journal.note("    of {} for {} ms", of_jobs ? "Jobs" : "Pods", outage.count());
  world.replicas.leader().lose_events(of_jobs ? ObjectKind::job : ObjectKind::pod, outage);
  return true;
}

bool fail_over(World& world, Dice& dice) {
  world.journal.note("    to a {} replica", world.replicas.standby() == nullptr ? "cold" : "warm");
  world.replicas.fail_over(dice.millis(100, dice.one_in(4) ? 10'000 : 1000));
  return true;
}

bool stall(World& world, Dice& dice, Time& until) {
  const Millis span = dice.millis(300, 6000);
  world.journal.note("    for {} ms", span.count());
  until = world.timeline.alarm_in(span);
  return true;
}

Fate late_fate(Dice& dice) { return {.delay = dice.millis(100, dice.one_in(4) ? 20'000 : 1500)}; }

bool drop_next_write(World& world, Dice& /*dice*/) {
  world.next_fate = {.dropped = true};
  return true;
}

bool delay_next_write(World& world, Dice& dice) {
  world.next_fate = late_fate(dice);
  return true;
}

bool refuse_releases(World& world, Dice& dice) {
  const ReleaseOutcome outcome = dice.among({ReleaseOutcome::refused, ReleaseOutcome::unavailable});
  auto& faults = world.release_loop.faults;
  faults.insert(faults.end(), dice.among({1, 1, 5}), {.outcome = outcome, .fate = {.dropped = true}});
  return true;
}

bool leave_release_unanswered(World& world, Dice& dice) {
  const Fate fate = dice.among<Fate>({{}, {.dropped = true}, late_fate(dice)});
  world.release_loop.faults.push_back({.outcome = ReleaseOutcome::unknown, .fate = fate});
  return true;
}

bool refresh_unsynced_engine(World& world, Dice& /*dice*/) {
  world.replicas.refresh_unsynced_engine();
  return true;
}

bool wait(World& world, Dice& dice) {
  world.pass(dice.millis(500, dice.one_in(3) ? 60'000 : 5000));
  return true;
}

bool rest(World& world, Dice& /*dice*/) {
  world.rest();
  return true;
}

}  // namespace

std::span<const StepSort> fault_steps() {
  using enum ObjectKind;
  static constexpr auto sorts = std::to_array<StepSort>({
      {"delay the watch of Jobs", 10, [](World& world, Dice& dice) { return delay_watch(world, dice, job); }},
      {"delay the watch of Pods", 10, [](World& world, Dice& dice) { return delay_watch(world, dice, pod); }},
      {"delay the watch of LimitRanges", 1,
       [](World& world, Dice& dice) { return delay_watch(world, dice, limit_range); }},
      {"lose watch events", 4, lose_events},
      {"fail over", 5, fail_over},
      {"stall the Job controller", 4,
       [](World& world, Dice& dice) { return stall(world, dice, world.job_controller.stalled_until); }},
      {"delay the statuses of Jobs", 6,
       [](World& world, Dice& dice) { return stall(world, dice, world.job_controller.silent_until); }},
      {"stall the garbage collector", 2,
       [](World& world, Dice& dice) { return stall(world, dice, world.collector_stalled_until); }},
      {"allow the next write, and do not store it", 4, drop_next_write},
      {"store the next write late", 5, delay_next_write},
      {"refuse the next releases", 3, refuse_releases},
      {"leave the next release unanswered", 4, leave_release_unanswered},
      {"let the engine that is not synced list", 3, refresh_unsynced_engine},
      {"wait", 12, wait},
      {"rest", 2, rest},
  });
  return sorts;
}

}  // namespace queuegate::model
