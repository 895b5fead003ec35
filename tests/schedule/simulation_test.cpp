#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include <algorithm>
#include <list>
#include <random>

#include "queuegate/decide/release.hpp"
#include "support/scene.hpp"

namespace queuegate::schedule {
namespace {

using test::queue_document;
using test::Scene;

constexpr int tick = 10;
constexpr int node_cpus = 16;

// A cluster with a scheduler that picks any node that a pod is allowed on. It keeps its own count of what
// runs.
class Simulation {
 public:
  struct Job {
    test::Work work;
    int cpus = 0;
    int run_time = 0;
    Time ends;
    // For each pod: its node, or nothing yet.
    Strings nodes;
    Strings avoided;
  };

  Simulation(const std::string& policy, unsigned seed, int nodes) : scene(policy), random_(seed) {
    for (int index = 0; index < nodes; ++index) {
      const std::string name = fmt::format("node-{}", index);
      free_[name] = node_cpus;
      scene.put_node(name, fmt::format("{{cpu: {}}}", node_cpus));
    }
  }

  int between(int low, int high) {
    return low + static_cast<int>(random_() % static_cast<unsigned>(high - low + 1));
  }

  std::string submit(test::Work work, int cpus, int run_time) {
    work.name = fmt::format("job-{}", ++submitted);
    work.requests = fmt::format("{{cpu: {}}}", cpus);
    scene.hold(work);
    held[work.name] = {.work = work, .cpus = cpus, .run_time = run_time};
    return work.name;
  }

  // One in ten is large. Most end before their wall time.
  void submit_any(bool all_have_wall_times, const Strings& queues) {
    const bool is_large = between(0, 9) == 0;
    const int wall_time = tick * between(1, 12);
    submit({.wall_time = all_have_wall_times || between(0, 2) > 0 ? std::optional(wall_time) : std::nullopt,
            .user = fmt::format("user-{}", between(1, 4)),
            .queue = queues.at(random_() % queues.size()),
            .pods = between(1, 2)},
           is_large ? between(9, node_cpus) : between(1, 3), std::min(wall_time, tick * between(1, 12)));
  }

  void step() {
    scene.wait(tick);
    running.remove_if([this](const Job& job) { return job.ends <= scene.clock.now() && end(job); });
    bind_all();
    for (const std::string& name : scene.pass()) {
      Job& job = running.emplace_back(held.extract(name).mapped());
      job.nodes.resize(free_.empty() ? 0 : job.work.pods);
      job.avoided = scene.nodes_avoided_by(name, job.work.requests);
      job.ends = scene.clock.now() + Seconds{job.run_time};
    }
    bind_all();
  }

  [[nodiscard]] bool has_unbound_pod() const {
    return std::ranges::any_of(running, [](const Job& job) { return contains(job.nodes, ""); });
  }

  [[nodiscard]] std::int64_t cpus_of(std::string_view user_glob) const {
    std::int64_t cpus = 0;
    for (const Job& job : running) {
      cpus += glob_matches(user_glob, job.work.user) ? job.cpus * job.work.pods : 0;
    }
    return cpus;
  }

  Scene scene;
  int submitted = 0;
  std::map<std::string, Job> held;
  std::list<Job> running;

 private:
  [[nodiscard]] Value pod_of(const Job& job, std::size_t index) const {
    Value pod = scene.pod_object(job.work.name, job.work.requests, job.nodes[index]);
    pod.set("/metadata/name", fmt::format("{}-{}", job.work.name, index));
    if (!job.avoided.empty()) {
      avoid_nodes(pod, job.avoided);
    }
    return pod;
  }

  bool end(const Job& job) {
    for (std::size_t index = 0; index < job.nodes.size(); ++index) {
      scene.engine.forget(pod_of(job, index));
      if (!job.nodes[index].empty()) {
        free_[job.nodes[index]] += job.cpus;
      }
    }
    scene.finish(job.work.name);
    return true;
  }

  void bind(Job& job, std::size_t index) {
    Strings open;
    for (const auto& [node, cpus] : free_) {
      if (cpus >= job.cpus && !contains(job.avoided, node)) {
        open.push_back(node);
      }
    }
    if (!open.empty()) {
      job.nodes[index] = open[random_() % open.size()];
      free_[job.nodes[index]] -= job.cpus;
    }
    scene.engine.observe(pod_of(job, index));
  }

  void bind_all() {
    for (Job& job : running) {
      for (std::size_t index = 0; index < job.nodes.size(); ++index) {
        if (job.nodes[index].empty()) {
          bind(job, index);
        }
      }
    }
  }

  std::mt19937 random_;
  std::map<std::string, int> free_;
};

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
  constexpr unsigned seed = 3;
  CAPTURE(on_nodes);
  Simulation cluster(
      queue_document(on_nodes ? "{waitForNodes: true, reserveAfter: 15s}"
                              : "{reserveAfter: 15s, limits: [{max: {cpu: 48}, whenExceeded: wait}]}"),
      seed, on_nodes ? 4 : 0);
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
      if (plan.releases.empty() || plan.releases.front()->held_since > first.workload->held_since) {
        promises.emplace(first.workload->name, first.start.value_or(Time()));
      }
    }
  }
  CHECK(kept_promises > 30);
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
