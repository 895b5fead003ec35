#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <algorithm>

#include "simulation.hpp"

namespace queuegate::schedule {
namespace {

using test::queue_document;

TEST_CASE("no limit is ever passed, and everything starts in the end", "[simulation]") {
  const unsigned seed = GENERATE(1U, 2U);
  CAPTURE(seed);
  Simulation cluster(queue_document("{waitForNodes: true, reserveAfter: 60s}") +
                         queue_document("{waitForNodes: true, reserveAfter: 20s, priority: 5}", "urgent") +
                         test::policy_document("Rule", "fair",
                                               "{limits: [{max: {cpu: 88}, whenExceeded: wait},"
                                               " {per: user, max: {cpu: 32}, whenExceeded: wait}]}"),
                     seed, 6);
  constexpr int workloads = 1000;
  int steps = 0;
  for (; (cluster.submitted < workloads || !cluster.held.empty()) && steps < 2 * workloads; ++steps) {
    while (cluster.submitted < workloads && cluster.held.size() < 12) {
      cluster.submit_any(false, {"main", "main", "urgent"});
    }
    cluster.step();
    REQUIRE(cluster.cpus_of("*") <= 88);
    for (const std::string_view user : {"user-1", "user-2", "user-3", "user-4"}) {
      REQUIRE(cluster.cpus_of(user) <= 32);
    }
  }
  CHECK(cluster.submitted == workloads);
  CHECK(cluster.held.empty());
}

TEST_CASE("backfill never delays a reservation whose blockers have wall times", "[simulation]") {
  const bool on_nodes = GENERATE(false, true);
  const bool limits_users = GENERATE(false, true);
  constexpr unsigned seed = 28;
  CAPTURE(on_nodes, limits_users);
  const std::string shared = on_nodes ? "{waitForNodes: true, reserveAfter: 15s}"
                                      : "{reserveAfter: 15s, limits: [{max: {cpu: 48}, whenExceeded: wait}]}";
  const std::string per_user =
      test::policy_document("Rule", "each", "{limits: [{per: user, max: {cpu: 32}, whenExceeded: wait}]}");
  Simulation cluster(queue_document(shared) + (limits_users ? per_user : ""), seed, on_nodes ? 4 : 0);
  std::map<std::string, Time> promises;
  int kept_promises = 0;
  int backfilled = 0;
  while (cluster.submitted < 700) {
    while (cluster.held.size() < 12) {
      cluster.submit_any(true, {"main"});
    }
    cluster.step();
    kept_promises += static_cast<int>(
        std::erase_if(promises, [&](const auto& one) { return !cluster.held.contains(one.first); }));
    for (const auto& [name, start] : promises) {
      CAPTURE(name);
      REQUIRE(cluster.scene.clock.now() < start);
    }
    const Plan& plan = cluster.scene.plan;
    backfilled += promises.empty() ? 0 : static_cast<int>(plan.releases.size());
    // A pod that was released before the node was kept is not steered, and is ahead in line.
    if (!plan.reservations.empty() && !cluster.has_unbound_pod()) {
      const BackfillReservation& first = plan.reservations.front();
      REQUIRE(first.start.has_value());
      if (first.scope > Scope::user &&
          (plan.releases.empty() || plan.releases.front()->held_since > first.workload->held_since)) {
        promises.emplace(first.workload->name, first.start.value_or(Time()));
      }
    }
  }
  CHECK(kept_promises > (limits_users ? 15 : 30));
  CHECK(backfilled > 30);
}

TEST_CASE("an endless stream of small Jobs starves a large one only without reservations", "[simulation]") {
  const bool reserves = GENERATE(true, false);
  const bool with_wall_times = GENERATE(true, false);
  CAPTURE(reserves, with_wall_times);
  Simulation cluster(
      queue_document(fmt::format("{{waitForNodes: true, reserveAfter: {}}}", reserves ? "50s" : "never")), 5,
      3);
  const auto stream = [&](int steps) {
    for (int step = 0; step < steps; ++step) {
      while (cluster.held.size() < 16) {
        cluster.submit({.wall_time = with_wall_times ? std::optional(6000) : std::nullopt}, 1,
                       tick * cluster.between(6, 12));
      }
      cluster.step();
    }
  };
  stream(20);
  const std::string large = cluster.submit({}, 13, 1000);
  stream(25);
  CHECK(cluster.held.contains(large) == !reserves);
  CHECK_FALSE((reserves && std::ranges::any_of(cluster.running, [&](const Simulation::Job& job) {
                 return job.work.name == large && job.nodes[0].empty();
               })));
}

}  // namespace
}  // namespace queuegate::schedule
