#include "queuegate/replay/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "engine/model/dice.hpp"
#include "queuegate/replay/report.hpp"
#include "support/golden.hpp"
#include "support/policy.hpp"

namespace queuegate::replay {
namespace {

using test::document;
using test::main_queue;
using Starts = std::vector<std::int64_t>;

// A Monday's midnight.
constexpr Time origin{Seconds{1'799'625'600}};

PastJob past(int submitted, int cpus, int run_time, int wall_time = 0, const std::string& user = "ann") {
  return {.name = fmt::format("at-{}", submitted),
          .queue = "main",
          .user = user,
          .submitted = origin + Seconds{submitted},
          .run_time = Seconds{run_time},
          .wall_time = Seconds{wall_time > 0 ? wall_time : run_time},
          .pods = cpus,
          .per_pod = {{"cpu", Quantity::whole(1)}}};
}

std::string cpu_limit(int cpus) {
  return main_queue(
      fmt::format("{{reserveAfter: 0s, limits: [{{max: {{cpu: {}}}, whenExceeded: wait}}]}}", cpus));
}

Replay played(const std::string& policy, const std::vector<PastJob>& jobs, const std::string& state = "",
              const ReplayOptions& options = {}) {
  return replay(test::policy_from(policy), read_documents(state, "state.yaml").documents, {.jobs = jobs},
                options);
}

// In seconds from the origin; -1 for a job that did not start.
Starts starts_of(const Replay& replayed) {
  Starts starts;
  for (const Result& result : replayed.results) {
    starts.push_back(
        result.outcome == Outcome::started ? std::chrono::floor<Seconds>(result.start - origin).count() : -1);
  }
  return starts;
}

// EASY backfilling as it is published, with none of the product's code.
class Easy {
 public:
  Easy(const std::vector<PastJob>& jobs, std::int64_t cpus)
      : starts(jobs.size(), -1), jobs_(jobs), cpus_(cpus) {
    for (std::int64_t now = 0; std::ranges::count(starts, -1) > 0; ++now) {
      schedule(now);
    }
  }

  Starts starts;

 private:
  [[nodiscard]] std::int64_t free_at(std::int64_t now, std::int64_t then) const {
    std::int64_t free = cpus_;
    for (std::size_t job = 0; job < jobs_.size(); ++job) {
      const bool runs = starts[job] >= 0 && now < starts[job] + jobs_[job].run_time.count();
      free -= runs && then < starts[job] + jobs_[job].wall_time.value().count() ? jobs_[job].pods : 0;
    }
    return free;
  }

  void schedule(std::int64_t now) {
    std::int64_t reserved_at = -1;
    std::int64_t reserved = 0;
    for (std::size_t job = 0; job < jobs_.size() && jobs_[job].submitted <= origin + Seconds{now}; ++job) {
      const std::int64_t cpus = jobs_[job].pods;
      if (starts[job] >= 0) {
        continue;
      }
      if (cpus <= free_at(now, now) &&
          (reserved == 0 || now + jobs_[job].wall_time.value().count() <= reserved_at ||
           cpus + reserved <= free_at(now, reserved_at))) {
        starts[job] = now;
      } else if (reserved == 0) {
        reserved = cpus;
        for (reserved_at = now; free_at(now, reserved_at) < cpus;) {
          ++reserved_at;
        }
      }
    }
  }

  const std::vector<PastJob>& jobs_;
  std::int64_t cpus_;
};

std::string two_nodes() {
  std::string nodes;
  for (const char* name : {"a", "b"}) {
    nodes += fmt::format(
        "---\n{{apiVersion: v1, kind: Node, metadata: {{name: {}, labels: {{pool: x}}}}, "
        "status: {{allocatable: {{cpu: 2, pods: 10}}}}}}\n",
        name);
  }
  return nodes;
}

}  // namespace

TEST_CASE("with one limit and reserveAfter 0s, every job starts when EASY backfilling starts it") {
  for (int seed = 1; seed <= 10; ++seed) {
    model::Dice dice(seed);
    std::vector<PastJob> jobs;
    for (int submitted = 0; jobs.size() < 40; submitted += dice.between(0, 6)) {
      const int run_time = dice.between(1, 12);
      const int cpus = dice.among({1, 1, 2, 3, 5, 8});
      jobs.push_back(past(submitted, cpus, run_time, run_time + dice.between(0, 15)));
    }
    CAPTURE(seed);
    CHECK(starts_of(played(cpu_limit(8), jobs)) == Easy(jobs, 8).starts);
  }
}

TEST_CASE("a long line starts its jobs at the same times whether or not the engine sees all of it") {
  const std::string shared = "{max: {cpu: 8}, whenExceeded: wait}";
  const std::string per_user = shared + ", {per: user, max: {cpu: 5}, whenExceeded: wait}";
  // This limit is never reached, but it counts held jobs, so that none can be kept from the engine.
  const std::string counts_held = ", {max: {jobs: 1000}}";
  for (int seed = 1; seed <= 8; ++seed) {
    model::Dice dice(seed);
    std::vector<PastJob> jobs;
    for (int submitted = 0; jobs.size() < 45; submitted += dice.between(0, 1)) {
      const int run_time = dice.between(1, 12);
      const int cpus = dice.among({1, 2, 5});
      const int wall_time = run_time + dice.between(0, 15);
      jobs.push_back(past(submitted, cpus, run_time, wall_time, dice.among({"ann", "bo"})));
    }
    const std::string& limits = seed % 2 == 0 ? shared : per_user;
    const std::string order = seed % 4 < 2 ? "{}" : "{shortestFirst: {until: 40s}}";
    const auto starts = [&](const std::string& all_limits) {
      return starts_of(played(main_queue(fmt::format("{{reserveAfter: 0s, limits: [{}]}}", all_limits)) +
                                  document("Settings", "s", order),
                              jobs));
    };
    CAPTURE(seed);
    CHECK(starts(limits) == starts(limits + counts_held));
  }
}

TEST_CASE("every job of a line that never moves is given its reason") {
  const Replay replayed = played(main_queue("{pauseScheduling: true}"), std::vector(3, past(0, 1, 10)));
  CHECK(std::ranges::count(replayed.results, "Paused", &Result::cause) == 3);
}

TEST_CASE("the order of the line, budgets and Reservations act on the simulated clock") {
  const std::vector jobs{past(0, 1, 100), past(1, 1, 100), past(2, 1, 10, 10, "bo")};
  CHECK(starts_of(played(cpu_limit(1), jobs)) == Starts{0, 100, 200});
  CHECK(starts_of(played(cpu_limit(1) + document("Settings", "s", "{shortestFirst: {until: 1h}}"), jobs)) ==
        Starts{0, 110, 100});
  CHECK(starts_of(played(main_queue("{limits: [{max: {cpu: 1}, whenExceeded: wait}]}") +
                             document("Settings", "s", "{fairShare: {by: [user]}}"),
                         jobs)) == Starts{0, 110, 100});
  CHECK(starts_of(played(
            cpu_limit(1) + document("Reservation", "r", "{start: '2027-01-11T00:02:30Z', duration: 1h}"),
            jobs)) == Starts{0, 3750, 100});
  const std::string daily =
      main_queue("{budget: b}") + document("CostModel", "m", "{prices: {cpu: 3600}}") +
      document(
          "Budget", "b",
          "{costModel: m, whenExceeded: wait, start: 2027-01-11, windows: [{duration: 1d, amount: 150}]}");
  CHECK(played(daily, jobs).results.at(1).start > origin + Seconds{86'000});
}

TEST_CASE("refusals and endless waits have their cause, and a capped wall time shortens the run") {
  const Replay replayed =
      played(main_queue("{routeTo: [small]}") +
                 document("Queue", "small", "{routeOnly: true, limits: [{max: {cpu: 2}}]}") +
                 document("Rule", "cap", "{cap: {wallTime: 50s}}"),
             {past(0, 2, 100), past(49, 1, 10), past(50, 1, 10)});
  CHECK(starts_of(replayed) == Starts{0, -1, 50});
  CHECK(replayed.results.at(0).queue == "small");
  CHECK(replayed.results.at(1).cause == "no-route");
  CHECK(played(main_queue("{pauseScheduling: true}"), {past(0, 1, 10)}).results.at(0).cause == "Paused");
}

TEST_CASE("pods need room on the nodes, with or without waitForNodes, and added nodes give more") {
  const std::string flavor = document("Flavor", "x", "{nodeLabels: {pool: x}}");
  const std::string waits = flavor + main_queue("{flavors: [x], waitForNodes: true, reserveAfter: 0s}");
  const std::vector jobs{past(0, 3, 100), past(1, 4, 100), past(2, 1, 500), past(3, 1, 50)};
  CHECK(starts_of(played(waits, jobs, two_nodes())) == Starts{0, 100, 200, 3});
  CHECK(starts_of(played(flavor + main_queue(), jobs, two_nodes())) == Starts{0, 502, 2, 100});
  CHECK(starts_of(played(waits, jobs, two_nodes(), {.added_nodes = {{"x", 3}}})) == Starts{0, 1, 2, 3});
  CHECK_THROWS_WITH(played(waits, jobs), Catch::Matchers::ContainsSubstring("--state"));
}

TEST_CASE("the reports of a replay") {
  Trace trace{.jobs = {past(0, 1, 100), past(1, 1, 100), past(2, 1, 5, 10, "=bo"), past(3, 2, 10)},
              .skipped = {{"not ended", 2}}};
  trace.jobs[1].recorded_wait = Seconds{4000};
  std::vector replays{
      played(cpu_limit(1), trace.jobs),
      played(cpu_limit(1) + document("Settings", "s", "{shortestFirst: {until: 1h}}"), trace.jobs)};
  replays[0].name = "site";
  replays[1].name = "draft";
  test::check_golden("replay", "text", text_report(trace, replays));
  std::string csv = csv_report(trace, {replays[0]});
  std::erase(csv, '\r');
  test::check_golden("replay", "csv", csv);
  const Value json = parse_json(json_report(trace, replays)).value();
  CHECK(json.at("/policies/0/meanWait").dump() == "99.0");
  CHECK(json.at("/policies/0/medianWait").integer() == 99);
  CHECK(json.at("/policies/0/byUser/=bo/meanBoundedSlowdown").dump() == "20.3");
  CHECK(json.at("/policies/0/utilization/cpu").dump() == "1.0");
  CHECK(json.at("/policies/1/refusedByCause/never-fits").integer() == 1);
}

}  // namespace queuegate::replay
