#include "queuegate/offline/check.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "queuegate/offline/offline_cluster.hpp"
#include "queuegate/policy/load/load.hpp"

namespace queuegate::offline {
namespace {

constexpr std::string_view checked_policy = R"(
items:
- {apiVersion: queuegate.io/v1, kind: Settings, metadata: {name: s}, spec: {defaultQueue: q}}
- {apiVersion: queuegate.io/v1, kind: CostModel, metadata: {name: c}, spec: {prices: {cpu: 0.5}}}
- {apiVersion: queuegate.io/v1, kind: Budget, metadata: {name: b}, spec: {costModel: c, windows: [{amount: 1.5}]}}
- apiVersion: queuegate.io/v1
  kind: Queue
  metadata: {name: q}
  spec: {budget: b, defaults: {wallTime: 1h}, require: {perPod: {cpu: {max: 2}}}}
)";

OfflineCluster checked_site() {
  return {load_policy(read_documents(checked_policy, "site.yaml")).policy, {}, Time{Seconds{1'800'000'000}}};
}

// The resources stand on line 9.
Document job_asking(const std::string& resources,
                    const std::string& type = "apiVersion: batch/v1\nkind: Job") {
  const std::string text =
      type +
      "\nmetadata: {generateName: a-}\nspec:\n  template:\n    spec:\n      containers:\n"
      "      - image: a\n        resources: " +
      resources;
  return read_manifests(text, "job.yaml").documents.at(0);
}

TEST_CASE("an invalid field is the only reason given, on its own line") {
  const auto [resources, fix] = GENERATE(table<std::string, std::string>({
      {"{requests: {cpu: 4, memory: 4GB}}", "write 4G"},
      {"{requests: {cpu: 4}, limit: {cpu: 4}}", "write limits"},
      {"{requests: {cpu: 4, nvidia.com/gpu: 1}}", "add nvidia.com/gpu: 1 under limits"},
      {"{requests: {cpu: 4}, limits: {cpu: 3}}", "lower the request or raise the limit"},
  }));
  const Result result = checked_site().check({}, job_asking(resources));
  CHECK(result.verdict == Verdict::deny);
  REQUIRE(result.remarks.size() == 1);
  CHECK(result.remarks[0].finding.code == Code::invalid);
  CHECK(result.remarks[0].finding.fix.starts_with(fix));
  CHECK(result.remarks[0].line == 9);
}

TEST_CASE("a slip in a Job's type is refused, and another group's Job is skipped") {
  const auto [type, verdict] = GENERATE(table<std::string, Verdict>({
      {"apiVersion: v1\nkind: Job", Verdict::deny},
      {"apiVersion: batch/v1\nkind: job", Verdict::deny},
      {"apiVersion: batch/v1\nkind: Jbo", Verdict::deny},
      {"apiVersion: batch/v1beta1\nkind: Job", Verdict::deny},
      {"apiVersion: example.com/v1\nkind: Job", Verdict::skip},
  }));
  CHECK(checked_site().check({}, job_asking("{}", type)).verdict == verdict);
}

TEST_CASE("a custom kind is refused for a wrong type, and warned of a value that its pods cannot have") {
  const auto [memory, verdict] =
      GENERATE(table<std::string, Verdict>({{"4GB", Verdict::deny}, {"2Gi", Verdict::allow}}));
  const std::string text =
      "{apiVersion: kubeflow.org/v1, kind: PyTorchJob, metadata: {name: a}, spec: {pytorchReplicaSpecs: "
      "{Worker: "
      "{template: {spec: {containers: [{resources: {limits: {memory: 1Gi}, requests: {memory: " +
      memory + "}}}]}}}}}}";
  const Result result = checked_site().check({}, read_manifests(text, "f").documents.at(0));
  CHECK(result.verdict == verdict);
  REQUIRE(result.remarks.size() == 1);
  CHECK(result.remarks[0].finding.code == Code::invalid);
}

TEST_CASE("charged workloads use up a budget") {
  OfflineCluster site = checked_site();
  const Result first = site.check({}, job_asking("{requests: {cpu: 2}}"));
  CHECK(to_json(first)["cost"].text() == "1");
  site.charge(first);
  CHECK(site.check({}, job_asking("{requests: {cpu: 1}}")).verdict == Verdict::allow);
  CHECK(site.check({}, job_asking("{requests: {cpu: 2}}")).remarks.at(0).finding.code == Code::over_budget);
}

TEST_CASE("a result survives the trip through JSON") {
  const Value entry =
      to_json(checked_site().check({}, job_asking(GENERATE("{limits: {cpu: 4}}", "{limits: {cpu: 1}}"))));
  CHECK(to_json(result_from_json(entry).value_or(Result())).dump() == entry.dump());
}

}  // namespace
}  // namespace queuegate::offline
