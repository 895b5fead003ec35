#include "queuegate/status/queue_status.hpp"

#include <catch2/catch_test_macros.hpp>

#include "queuegate/status/queue_table.hpp"
#include "support/scene.hpp"

namespace queuegate::status {
namespace {

Value status_in(const test::Scene& scene, const std::string& ns) {
  return to_json(queue_statuses(scene.engine.ledger().snapshot(), scene.plan, {ns}).at(0));
}

TEST_CASE("a status has shared totals, but only its own namespace's workloads and users", "[status]") {
  test::Scene scene(
      test::queue_document("{limits: [{max: {cpu: 4}, whenExceeded: wait}, {per: user, max: {jobs: 9}}]}"));
  scene.run({.name = "secret-running", .requests = "{cpu: 3}", .user = "secret-user", .ns = "secret"});
  scene.run({.name = "running"});
  scene.hold({.name = "secret-waiting", .user = "secret-user", .ns = "secret"});
  scene.hold({.name = "waiting"});
  scene.pass();
  const Value status = status_in(scene, "team");
  CHECK(status.dump().find("secret") == std::string::npos);
  CHECK(status["running"].integer() == 1);
  CHECK(status["waiting"].integer() == 1);
  CHECK(status["fullestLimit"].text() == "cpu 4/4");
  CHECK(status.at("/limits/1/scope").text() == "user alice in queue main");
  CHECK(status.at("/line/0/place").integer() == 2);
}

TEST_CASE("an idle queue shows the limits and the budget that a newcomer would get", "[status]") {
  test::Scene scene(
      test::policy_document("CostModel", "prices", "{prices: {cpu: 1}}") +
      test::policy_document("Budget", "daily",
                            "{costModel: prices, per: user, windows: [{duration: 24h, amount: 10}]}") +
      test::queue_document("{budget: daily, limits: [{per: user, max: {jobs: 9}}]}", "${namespace}-queue"));
  scene.wait(60);
  const Value status = status_in(scene, "team");
  CHECK(status.at("/limits/0/scope").text() == "user * in queue team-queue");
  CHECK(status["budgetLeft"].text() == "10");
  CHECK(status.at("/budgets/0/resetsAt").text() == "2027-01-17T00:00:00Z");
}

TEST_CASE("queues whose names are no object's get distinct names that are", "[status]") {
  CHECK(status_object_name("gpu.large") == "gpu.large");
  CHECK(is_dns_subdomain(status_object_name("Night_Shift")));
  CHECK(status_object_name("Night_Shift") != status_object_name("night_shift"));
}

TEST_CASE("the tables keep a user's name from steering the terminal", "[status]") {
  test::Scene scene(test::queue_document("{limits: [{per: user, max: {jobs: 1}, whenExceeded: wait}]}"));
  scene.run({.name = "running", .user = "\x1b[2J"});
  scene.hold({.name = "waiting", .user = "\x1b[2J"});
  scene.pass();
  const Value status = status_in(scene, "team");
  const std::string tables = queue_tables(std::array{JsonView(status)}, {}, Time());
  CHECK(tables.find("[####################] 100%") != std::string::npos);
  CHECK(tables.find('\x1b') == std::string::npos);
}

TEST_CASE("a user's control characters are escaped everywhere in a status", "[status]") {
  test::Scene scene(
      test::policy_document("CostModel", "prices", "{prices: {cpu: 1}}") +
      test::policy_document("Budget", "own", "{costModel: prices, per: user, windows: [{amount: 10}]}") +
      test::queue_document("{budget: own, limits: [{per: user, max: {jobs: 1}, whenExceeded: wait}]}"));
  scene.run({.name = "running", .wall_time = 60, .user = "eve\u009b"});
  scene.hold({.name = "waiting", .wall_time = 60, .user = "eve\u009b"});
  scene.pass();
  const Value status = status_in(scene, "team");
  for (const char* pointer : {"/limits/0/scope", "/budgets/0/subject", "/line/0/user", "/line/0/message"}) {
    CAPTURE(pointer);
    CHECK(status.at(pointer).text().find("eve\\u009b") != std::string::npos);
  }
}

TEST_CASE("the table of queues says the age of each status", "[status]") {
  Value object = test::yaml("{status: {queue: main}}");
  const Value undated = dated_status(object);
  object.put("metadata", test::yaml("{annotations: {queuegate.io/as-of: '1970-01-01T00:00:10Z'}}"));
  const Value dated = dated_status(object);
  const std::string table = queue_tables(std::array{dated.view(), undated.view()}, {}, Time(Seconds{100}));
  CHECK(table.find("  1m30s ago\n") != std::string::npos);
  CHECK(table.ends_with("  unknown\n"));
}

}  // namespace
}  // namespace queuegate::status
