#include "queuegate/status/site_kinds.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/scene.hpp"

namespace queuegate::status {
namespace {

SiteKinds kinds_told_by(const Value& workload_kinds) {
  return SiteKinds(Value::array({Value::object({{"workloadKinds", workload_kinds}})}));
}

TEST_CASE("a site's own kinds reach those who read its statuses", "[kinds]") {
  CHECK_FALSE(own_kinds_json(*test::Scene(test::queue_document("{}")).engine.policy()).view().exists());

  const test::Scene scene(test::policy_document(
      "WorkloadKind", "volcano",
      "{group: batch.volcano.sh, version: v1, kind: Job, resource: jobs, podSets: [{template: "
      "/spec/template}],"
      " suspend: /spec/paused, finished: {conditions: [Done], field: /status/phase, values: [Over]},"
      " via: [{group: batch.volcano.sh, version: v1, kind: Stage, resource: stages}]}"));
  const SiteKinds kinds = kinds_told_by(own_kinds_json(*scene.engine.policy()));
  const Kind* own = kinds.named("Jobs.batch.volcano.sh");
  REQUIRE(own != nullptr);
  CHECK(own->suspend == "/spec/paused");
  CHECK(own->finished_conditions == Strings{"Done"});
  CHECK(own->finished_states == Strings{"Over"});
  CHECK(kinds.named("job")->is_job());
  CHECK(kinds.named("jobs.v1.batch")->is_job());
  CHECK(kinds.named("po")->is_pod());
  CHECK(kinds.named("stage") == nullptr);
  CHECK(kinds.find("batch.volcano.sh", "Stage")->role == Role::intermediate_owner);
}

TEST_CASE("a status cannot name a path of its choice as a kind", "[kinds]") {
  const Value forged = test::yaml("[{group: a.io, version: v1, kind: Forged, resource: ../secrets}]");
  CHECK(kinds_told_by(forged).find("a.io", "Forged") == nullptr);
}

}  // namespace
}  // namespace queuegate::status
