#include "queuegate/status/queue_status.hpp"

#include <catch2/catch_test_macros.hpp>

#include "queuegate/status/queue_table.hpp"
#include "support/scene.hpp"

namespace queuegate::status {
namespace {

Value status_in(const test::Scene& scene, const std::string& ns) {
  return to_json(queue_statuses(scene.ledger.snapshot(), scene.plan, {ns}).at(0));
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
  const std::string tables = queue_tables(std::array{JsonView(status)}, {});
  CHECK(tables.find("[####################] 100%") != std::string::npos);
  CHECK(tables.find('\x1b') == std::string::npos);
}

}  // namespace
}  // namespace queuegate::status
