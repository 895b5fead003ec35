#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "support/scene.hpp"

namespace queuegate::schedule {
namespace {

using test::queue_document;
using test::Scene;

std::string eight_cpus() {
  return queue_document("{reserveAfter: 10s, limits: [{max: {cpu: 8}, whenExceeded: wait}]}");
}

TEST_CASE("the line goes by priority, then age", "[line]") {
  Scene scene(queue_document("{priority: 20}", "low") + queue_document("{priority: 150}", "high") +
              test::policy_document("Rule", "all", "{limits: [{max: {jobs: 3}, whenExceeded: wait}]}"));
  scene.hold({.name = "z-low", .queue = "low"});
  scene.hold({.name = "y-low", .queue = "low"});
  scene.hold({.name = "x-high", .queue = "high"});
  scene.hold({.name = "w-high", .queue = "high"});
  CHECK(scene.pass() == Strings{"x-high", "w-high", "z-low"});
  CHECK(scene.waiting("y-low").place == 1);
  CHECK(scene.waiting("y-low").reason.message ==
        "it needs jobs 1, and rule all has 3 of its limit of 3 in use");
}

TEST_CASE("a small workload overtakes a large one only until reserveAfter", "[line]") {
  Scene scene(eight_cpus());
  scene.run({.name = "running", .requests = "{cpu: 4}"});
  scene.hold({.name = "large", .requests = "{cpu: 8}"});
  scene.hold({.name = "early"});
  CHECK(scene.pass() == Strings{"early"});
  CHECK(Scene::offset(scene.plan.wake_at) == 10);

  scene.wait(11);
  scene.hold({.name = "late"});
  CHECK(scene.pass().empty());
  CHECK(scene.waiting("large").reserving);
  CHECK(scene.waiting("late").place == 2);
  CHECK(scene.waiting("late").reason.message ==
        "it needs cpu 1, and queue main has 5 of its limit of 8 in use; the rest is kept for a workload that "
        "is ahead in line");

  scene.finish("running");
  scene.finish("early");
  CHECK(scene.pass() == Strings{"large"});
}

TEST_CASE("reserveAfter: never lets small workloads overtake for ever", "[line]") {
  Scene scene(queue_document("{reserveAfter: never, limits: [{max: {cpu: 8}, whenExceeded: wait}]}"));
  scene.run({.name = "running"});
  scene.hold({.name = "large", .requests = "{cpu: 8}"});
  scene.wait(1'000'000);
  scene.hold({.name = "small"});
  CHECK(scene.pass() == Strings{"small"});
  CHECK(scene.plan.reservations.empty());
}

TEST_CASE("others start beside a reservation, or if they end before it", "[line]") {
  Scene scene(eight_cpus());
  scene.run({.name = "running", .requests = "{cpu: 4}", .wall_time = 100});
  scene.hold({.name = "large", .requests = "{cpu: 7}"});
  scene.wait(20);
  scene.hold({.name = "beside"});
  scene.hold({.name = "endless"});
  scene.hold({.name = "a-second-too-long", .wall_time = 81});
  scene.hold({.name = "just-in-time", .wall_time = 80});
  CHECK(scene.pass() == Strings{"beside", "just-in-time"});
  CHECK(Scene::offset(scene.plan.reservations.at(0).start) == 100);
}

TEST_CASE("a submission that has room, but not beside a reservation, is told so", "[line]") {
  Scene scene(eight_cpus());
  scene.run({.name = "running", .requests = "{cpu: 4}", .wall_time = 100});
  scene.hold({.name = "large", .requests = "{cpu: 8}"});
  scene.wait(20);
  scene.pass();
  const int wall_time = GENERATE(80, 81);
  const Decision decision = scene.preview({.name = "new", .wall_time = wall_time});
  CHECK(decision.verdict == (wall_time == 80 ? Verdict::allow : Verdict::hold));
}

TEST_CASE("with no known ends, others get only what the reserving workload cannot need", "[line]") {
  Scene scene(eight_cpus());
  const bool one_blocker = GENERATE(true, false);
  scene.run({.name = "running", .requests = one_blocker ? "{cpu: 4}" : "{cpu: 2}"});
  if (!one_blocker) {
    scene.run({.name = "might-stay", .requests = "{cpu: 2}"});
  }
  scene.hold({.name = "large", .requests = "{cpu: 6}"});
  scene.wait(20);
  scene.hold({.name = "small", .requests = "{cpu: 2}", .wall_time = 1});
  CHECK(scene.pass() == (one_blocker ? Strings{"small"} : Strings{}));
  CHECK(scene.estimate("large") == -1);
}

TEST_CASE("a user at their own limit holds back nobody else", "[line]") {
  Scene scene(
      queue_document("{reserveAfter: 1s, limits: [{max: {cpu: 8}, whenExceeded: wait}, {per: user, max: "
                     "{cpu: 6}, whenExceeded: wait}]}"));
  scene.run({.name = "running", .requests = "{cpu: 3}"});
  scene.hold({.name = "large", .requests = "{cpu: 6}"});
  scene.wait(5);
  scene.hold({.name = "her-small"});
  scene.hold({.name = "his", .requests = "{cpu: 4}", .user = "bob"});
  CHECK(scene.pass() == Strings{"his"});
  CHECK(scene.waiting("large").reason.message.find("user alice") != std::string::npos);
}

TEST_CASE("a reservation stays while its user's own limit is full, if that has room again in time",
          "[line]") {
  Scene scene(
      queue_document("{reserveAfter: 1s, limits: [{max: {cpu: 8}, whenExceeded: wait}, {per: user, max: "
                     "{cpu: 6}, whenExceeded: wait}]}"));
  scene.run({.name = "running", .requests = "{cpu: 4}", .wall_time = 100, .user = "bob"});
  scene.hold({.name = "large", .requests = "{cpu: 6}"});
  scene.wait(5);
  scene.pass();
  scene.hold({.name = "too-long", .requests = "{cpu: 3}", .wall_time = 1000, .user = "carol"});

  SECTION("backfill has filled it") {
    scene.hold({.name = "backfill", .wall_time = 95});
    REQUIRE(scene.pass() == Strings{"backfill"});
    CHECK(scene.pass().empty());
    CHECK(scene.pass().empty());
    scene.wait(95);
    scene.finish("running");
    scene.finish("backfill");
    CHECK(scene.pass() == Strings{"large"});
  }
  SECTION("a workload that ends later has filled it") {
    scene.run({.name = "late", .wall_time = 96});
    CHECK(scene.pass() == Strings{"too-long"});
  }
}

TEST_CASE("a reservation for tomorrow stays when backfill spends today's budget", "[line]") {
  constexpr int hour = 3600;
  Scene scene(
      queue_document("{reserveAfter: 1s, budget: daily, limits: [{max: {cpu: 8}, whenExceeded: wait}]}") +
      test::policy_document("CostModel", "cpus", "{prices: {cpu: 1}}") +
      test::policy_document("Budget", "daily",
                            "{costModel: cpus, per: user, whenExceeded: wait, start: 2027-01-01, "
                            "windows: [{duration: 24h, amount: 24}]}"));
  scene.run({.name = "running", .wall_time = 24 * hour, .user = "bob"});
  scene.hold({.name = "large", .requests = "{cpu: 8}", .wall_time = hour});
  scene.wait(5);
  scene.hold({.name = "backfill", .wall_time = 20 * hour});
  scene.hold({.name = "too-long", .wall_time = 25 * hour, .user = "carol"});
  REQUIRE(scene.pass() == Strings{"backfill"});
  CHECK(scene.pass().empty());
  CHECK(scene.waiting("large").reason.cause == Cause::budget);
  CHECK(scene.pass().empty());
}

TEST_CASE("a workload that is paused, can never fit or cannot be released blocks nobody", "[line]") {
  Scene scene(queue_document("{reserveAfter: 1s}") +
              queue_document("{reserveAfter: 1s, pauseScheduling: true}", "paused") +
              test::policy_document("Rule", "all", "{limits: [{max: {cpu: 8}, whenExceeded: wait}]}"));
  scene.hold({.name = "asleep", .requests = "{cpu: 8}", .queue = "paused"});
  scene.hold({.name = "giant", .requests = "{cpu: 9}"});
  scene.hold({.name = "stuck", .requests = "{cpu: 8}"});
  scene.wait(5);
  scene.hold({.name = "small"});
  const RecordPtr stuck = scene.engine.schedule()->releases.at(0);
  scene.engine.release_finished(*stuck, ReleaseOutcome::refused, "another webhook refused it");
  CHECK(scene.pass() == Strings{"small"});
  CHECK(scene.waiting("asleep").reason.cause == Cause::paused);
  CHECK(scene.waiting("giant").reason.message == "it needs cpu 9, and the limit of rule all is now only 8");
  CHECK(scene.waiting("stuck").reason.cause == Cause::release_failed);
}

TEST_CASE("estimates follow the wall times down the line", "[line]") {
  Scene scene(eight_cpus());
  scene.run({.name = "running", .requests = "{cpu: 8}", .wall_time = 100});
  scene.hold({.name = "first", .requests = "{cpu: 8}", .wall_time = 50});
  scene.hold({.name = "second", .requests = "{cpu: 4}"});
  scene.hold({.name = "third", .requests = "{cpu: 4}", .wall_time = 10});
  scene.hold({.name = "behind-an-endless-one", .requests = "{cpu: 8}"});
  scene.pass();
  CHECK(scene.estimate("first") == 100);
  CHECK(scene.estimate("second") == 150);
  CHECK(scene.estimate("third") == 150);
  CHECK(scene.estimate("behind-an-endless-one") == -1);
}

TEST_CASE("what has no line to wait in any more is released", "[line]") {
  Scene scene(queue_document("{pauseScheduling: true, limits: [{max: {jobs: 1}, whenExceeded: wait}]}"));
  scene.hold({.name = "one"});
  scene.hold({.name = "two"});
  REQUIRE(scene.pass().empty());
  const std::string definition = scene.engine.policy()->literal_queues.begin()->second.definition;

  SECTION("in warn mode") {
    scene.engine.set_policy(
        test::scene_policy(test::policy_document("Settings", "site", "{mode: warn}") + "---\n" + definition));
    CHECK(scene.pass() == Strings{"one", "two"});
  }
  SECTION("in a queue that no longer holds") {
    scene.engine.set_policy(test::scene_policy(queue_document("{}")));
    CHECK(scene.pass() == Strings{"one", "two"});
  }
  SECTION("in a queue that is forgotten") {
    scene.engine.set_policy(test::scene_policy(""));
    CHECK(scene.pass() == Strings{"one", "two"});
  }
  SECTION("but a queue that drains keeps its limits, though not its pause") {
    scene.engine.set_policy(test::scene_policy("", {.earlier_queues = {definition}}));
    CHECK(scene.pass() == Strings{"one"});
  }
}

TEST_CASE("a limit that refuses does not stop what it has admitted", "[line]") {
  Scene scene(queue_document("{limits: [{max: {cpu: 1}}, {max: {jobs: 5}, whenExceeded: wait}]}"));
  scene.hold({.name = "one"});
  scene.hold({.name = "two"});
  CHECK(scene.pass() == Strings{"one", "two"});
}

TEST_CASE("a release moves a Job to a flavor that has room", "[line]") {
  Scene scene(
      test::policy_document("Flavor", "fast", "{nodeLabels: {speed: fast}}") +
      test::policy_document("Flavor", "slow", "{nodeLabels: {speed: slow}}") +
      queue_document("{flavors: [fast, slow], limits: [{flavor: fast, max: {jobs: 1}, whenExceeded: wait},"
                     " {flavor: slow, max: {jobs: 1}}]}"));
  for (const std::string name : {"stays", "is-fixed", "moves", "finds-it-full"}) {
    scene.hold({.name = name,
                .spec = name == "is-fixed" ? "{nodeSelector: {speed: fast}}" : "{}",
                .flavor = "fast"});
  }
  REQUIRE(scene.pass() == Strings{"stays", "moves"});
  CHECK(scene.plan.releases[0]->pods[0].flavors == Strings{"fast"});
  CHECK(scene.plan.releases[1]->pods[0].flavors == Strings{"slow"});
}

}  // namespace
}  // namespace queuegate::schedule
