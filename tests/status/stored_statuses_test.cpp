#include "queuegate/status/stored_statuses.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <random>

#include "support/scene.hpp"

namespace queuegate::status {
namespace {

std::string team(int number) { return fmt::format("team-{:03}", number); }

// Plays the API server for StoredStatuses. The queue "main" runs one Job at a time.
struct StatusScene : test::Scene {
  static constexpr std::size_t writes_per_round = 10;

  StoredStatuses stored;
  Strings gated;
  // The keys are "namespace/name".
  std::map<std::string, Value> objects;
  std::set<std::string> failing_namespaces;

  static std::string policy_text(int jobs = 1) {
    return test::queue_document(
               fmt::format("{{limits: [{{max: {{jobs: {}}}, whenExceeded: wait}}]}}", jobs)) +
           test::queue_document("{}", "other");
  }

  StatusScene() : Scene(policy_text()) {}

  void gate(int namespaces) {
    for (int number = 0; number < namespaces; ++number) {
      gated.push_back(team(number));
    }
  }

  // Each namespace submits a Job that has the namespace's name, and the first Job starts.
  void fill_line(int namespaces) {
    for (int number = 0; number < namespaces; ++number) {
      hold({.name = team(number), .ns = team(number)});
    }
    pass();
  }

  // Returns the keys of the objects that were written or deleted.
  Strings round() {
    Strings keys;
    for (const StatusWrite& write :
         stored.next_writes(engine.ledger().snapshot(), plan, gated, writes_per_round)) {
      if (failing_namespaces.contains(write.ns)) {
        stored.failed(write);
        continue;
      }
      const std::string& key = keys.emplace_back(write.ns + "/" + write.name);
      objects[key] = write.object();
      objects[key].set("/metadata/namespace", write.ns);
      if (!write.status.view().exists()) {
        objects.erase(key);
      }
      stored.written(write);
    }
    return keys;
  }

  // Runs rounds as the writer does, until there is no more work. Returns the number of writes.
  std::size_t settle() {
    std::size_t writes = 0;
    for (bool has_more = true; has_more;) {
      const std::size_t count = round().size();
      writes += count;
      has_more = count > 0 || stored.has_unchecked_namespaces();
    }
    return writes;
  }

  void list_again() {
    stored.clear();
    for (const auto& [key, object] : objects) {
      stored.observe(object);
    }
  }

  // The number of objects that are missing, unwanted or different.
  std::size_t count_wrong() {
    const LedgerSnapshot snapshot = engine.ledger().snapshot();
    Strings namespaces = active_namespaces(snapshot);
    namespaces.insert(namespaces.end(), gated.begin(), gated.end());
    std::map<std::string, Value> wrong = objects;
    for (const QueueStatus& status : queue_statuses(snapshot, plan, namespaces)) {
      const std::string key = status.ns + "/" + status.queue;
      if (wrong[key]["status"] == to_json(status).view()) {
        wrong.erase(key);
      }
    }
    return wrong.size();
  }

  [[nodiscard]] Value status_of(int number) const { return objects.at(team(number) + "/main")["status"]; }
};

TEST_CASE_METHOD(StatusScene, "one Job's end causes as many writes in a line of 120 as in a line of 60",
                 "[statuses]") {
  fill_line(GENERATE(60, 120));
  settle();
  REQUIRE(count_wrong() == 0);
  wait(60);
  gated = {team(0)};
  finish(team(0));
  pass();
  CHECK(settle() == 42);
  CHECK(status_of(0)["running"].integer() == 0);
  CHECK(status_of(1)["running"].integer() == 1);
  for (int place = 1; place <= 20; ++place) {
    CHECK(status_of(place + 1).at("/line/0/place").integer() == place);
  }

  // A status that was not refreshed keeps the time at which its figures were true.
  CHECK(status_of(59).at("/line/0/place").integer() == 59);
  CHECK(dated_status(objects.at(team(59) + "/main"))["asOf"].text() == format_time(test::scene_start));
  CHECK(dated_status(objects.at(team(2) + "/main"))["asOf"].text() == format_time(clock.now()));

  wait(30);
  CHECK(settle() == 3);
}

TEST_CASE_METHOD(StatusScene, "the head of a line is refreshed while other changes are backed up",
                 "[statuses]") {
  fill_line(40);
  settle();
  for (int number = 1; number < 35; ++number) {
    engine.forget(job_object({.name = team(number), .ns = team(number)}));
  }
  pass();
  round();
  CHECK(status_of(35).at("/line/0/place").integer() == 1);
  CHECK(count_wrong() > 20);
}

TEST_CASE_METHOD(StatusScene, "right statuses are not written again, even by a new leader", "[statuses]") {
  gate(5);
  run({.name = "train"});
  REQUIRE(settle() == 12);
  wait(86'400);
  CHECK(settle() == 0);
  list_again();
  CHECK(settle() == 0);
}

TEST_CASE_METHOD(StatusScene, "a status gets a new time if it has none, or if it has a line and is old",
                 "[statuses]") {
  fill_line(2);
  settle();
  wait(299);
  CHECK(round().empty());
  wait(1);
  CHECK(round() == Strings{team(1) + "/main"});
  objects.at(team(0) + "/other").erase("/metadata/annotations");
  list_again();
  CHECK(round() == Strings{team(0) + "/other"});
}

TEST_CASE_METHOD(StatusScene, "a new Job is shown before the idle queues that are still to be written",
                 "[statuses]") {
  gate(100);
  round();
  run({.name = "train", .ns = team(99)});
  CHECK(round().front() == team(99) + "/main");
  finish("train");
  CHECK(round().front() == team(99) + "/main");
  CHECK(status_of(99)["running"].integer() == 0);
}

TEST_CASE_METHOD(StatusScene, "busy namespaces shut out neither each other nor an idle one", "[statuses]") {
  gated = {"zoo"};
  for (int turn = 0; turn < 40; ++turn) {
    for (int number = 0; number < 20; ++number) {
      run({.name = fmt::format("job-{}-{}", turn, number), .ns = team(number)});
    }
    round();
    wait(1);
  }
  for (int number = 0; number < 20; ++number) {
    CHECK(status_of(number)["running"].integer() >= 37);
  }
  CHECK(objects.contains("zoo/other"));
}

TEST_CASE_METHOD(StatusScene, "namespaces whose writes keep failing do not hold up the others",
                 "[statuses]") {
  gate(30);
  if (GENERATE(false, true)) {
    fill_line(30);
  }
  failing_namespaces.insert(gated.begin(), gated.begin() + 15);
  for (int turn = 0; turn < 80; ++turn) {
    round();
    wait(1);
  }
  CHECK(objects.size() == 30);
  failing_namespaces.clear();
  settle();
  CHECK(count_wrong() == 0);
}

TEST_CASE_METHOD(StatusScene, "after any changes, every status comes to be right", "[statuses]") {
  const unsigned seed = GENERATE(range(0U, 20U));
  CAPTURE(seed);
  std::mt19937 random(seed);
  const auto below = [&random](int limit) {
    return static_cast<int>(random() % static_cast<unsigned>(limit));
  };
  Strings running;
  for (int step = 0; step < 40; ++step) {
    const std::string ns = team(below(8));
    const int action = below(8);
    if (action < 3) {
      hold({.name = fmt::format("job-{}", step), .ns = ns});
    } else if (action < 5 && !running.empty()) {
      finish(running.back());
      running.pop_back();
    } else if (action == 5 && std::erase(gated, ns) == 0) {
      gated.push_back(ns);
    } else if (action == 6) {
      engine.set_policy(test::scene_policy(policy_text(1 + below(3)) +
                                           test::queue_document("{}", fmt::format("q{}", below(3)))));
    } else if (action == 7) {
      list_again();
    }
    std::ranges::move(pass(), std::back_inserter(running));
    failing_namespaces = {team(below(8))};
    if (below(2) == 0) {
      round();
    }
  }
  failing_namespaces.clear();
  wait(200);
  settle();
  CHECK(count_wrong() == 0);
}

}  // namespace
}  // namespace queuegate::status
