#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "documents.hpp"
#include "support/yaml.hpp"

namespace queuegate::test {
namespace {

std::string with_cpu(std::string_view kind, std::string_view name, std::string_view parent,
                     std::string_view quota) {
  return kueues(kind, name,
                fmt::format("{{{}: \"{}\", resourceGroups: [{{coveredResources: [cpu], flavors: [{{name: f, "
                            "resources: [{{name: cpu, {}}}]}}]}}]}}",
                            kind == "Cohort" ? "parentName" : "cohortName", parent, quota));
}

std::string queue_with(std::string_view name, std::string_view cohort, std::string_view quota) {
  return with_cpu("ClusterQueue", name, cohort, quota);
}

std::string shown(std::optional<Quantity> amount) { return amount ? amount->str() : "unbounded"; }

LoadOptions served() {
  return {.served_kueue_kinds = {"ResourceFlavor", "ClusterQueue", "Cohort", "LocalQueue"}};
}

}  // namespace

TEST_CASE("Kueue's objects load as written and as exported") {
  const std::string file = GENERATE("site.yaml", "exported-v1beta1.yaml", "exported-v1beta2.yaml");
  const LoadedPolicy loaded =
      load_policy(read_policy_documents({in_source_tree("tests/data/kueue/" + file)}));
  REQUIRE(as_text(loaded.problems).empty());
  const Policy& policy = *loaded.policy;
  const QueueRef queue =
      policy.find_queue("nsh-2024-0000-ns-user-queue", {.ns = "nsh-2024-0000-ns"}).value_or(QueueRef{});
  REQUIRE(queue.cluster_queue != nullptr);
  CHECK(queue.cluster_queue->stop_policy.empty());
  CHECK(shown(policy.kueue.most_ever(*queue.cluster_queue, "gpu-a100", "nvidia.com/gpu")) == "4");
  CHECK(policy.find_flavor("gpu-a100")->node_labels.size() == 2);
  CHECK_FALSE(policy.find_queue("nsh-2024-0000-ns-user-queue", {.ns = "other"}));
}

TEST_CASE("the most that a ClusterQueue can ever get") {
  const std::string four = queue_with("a", "c", "nominalQuota: 4");
  const std::string peer = queue_with("b", "c", "nominalQuota: 8");
  const std::vector<std::pair<std::string, std::string>> rows{
      {queue_with("a", "", "nominalQuota: 4") + queue_with("b", "", "nominalQuota: 8"), "4"},
      {four + peer, "12"},
      {queue_with("a", "c", "nominalQuota: 0") + peer, "8"},
      {queue_with("a", "c", "nominalQuota: 4, borrowingLimit: 2") + peer, "6"},
      {queue_with("a", "c", "nominalQuota: 4, borrowingLimit: 0") + peer, "4"},
      {queue_with("a", "c", "nominalQuota: 4, borrowingLimit: 99") + peer, "12"},
      {queue_with("a", "c", "nominalQuota: 4, lendingLimit: 1") + peer, "12"},
      {four + queue_with("b", "c", "nominalQuota: 8, lendingLimit: 3"), "7"},
      {four + with_cpu("Cohort", "c", "", "nominalQuota: 10"), "14"},
      {four + kueues("Cohort", "c", "{parentName: top}") + queue_with("b", "top", "nominalQuota: 8"), "12"},
      {four + with_cpu("Cohort", "c", "top", "nominalQuota: 1, borrowingLimit: 2") +
           queue_with("b", "top", "nominalQuota: 8"),
       "7"},
      {four + kueues("Cohort", "c", "{parentName: top}") +
           with_cpu("Cohort", "d", "top", "nominalQuota: 0, lendingLimit: 5") +
           queue_with("b", "d", "nominalQuota: 8"),
       "9"},
      {four + kueues("Cohort", "c", "{parentName: c}"), "unbounded"},
      {four + kueues("Cohort", "c", "{parentName: d}") + kueues("Cohort", "d", "{parentName: c}"),
       "unbounded"},
  };
  for (const auto& [objects, expected] : rows) {
    CAPTURE(objects);
    const PolicyPtr policy = must_load(objects, served());
    CHECK(shown(policy->kueue.most_ever(policy->kueue.cluster_queues.at("a"), "f", "cpu")) == expected);
  }
}

TEST_CASE("Cohorts that were not given could lend anything, up to the borrowing limit") {
  const PolicyPtr policy = must_load(queue_with("a", "c", "nominalQuota: 4") +
                                     queue_with("b", "c", "nominalQuota: 4, borrowingLimit: 1"));
  CHECK(shown(policy->kueue.most_ever(policy->kueue.cluster_queues.at("a"), "f", "cpu")) == "unbounded");
  CHECK(shown(policy->kueue.most_ever(policy->kueue.cluster_queues.at("b"), "f", "cpu")) == "5");
}

TEST_CASE("what is free now follows the usage of the whole cohort") {
  const PolicyPtr policy = must_load(
      queue_with("a", "c", "nominalQuota: 4, lendingLimit: 1") + queue_with("b", "c", "nominalQuota: 8"),
      served());
  ClusterState cluster;
  cluster.observe("ClusterQueue", yaml("{metadata: {name: b}, status: {flavorsReservation: [{name: f, "
                                       "resources: [{name: cpu, total: 7}]}]}}"));
  const KueueObjects& site = policy->kueue;
  CHECK(shown(site.free_now(site.cluster_queues.at("a"), "f", "cpu", cluster)) == "5");
  CHECK(shown(site.free_now(site.cluster_queues.at("b"), "f", "cpu", cluster)) == "2");
}

TEST_CASE("no object from a cluster stops the load") {
  Documents documents =
      read_documents(own("Flavor", "f", "{nodeLabels: {a: b}}") + own("Flavor", "x", "{exclusive: true}") +
                         own("Queue", "q", "{flavors: [deleted], routeTo: [gone]}"),
                     "site.yaml");
  for (Document& strange :
       read_documents(queue_with("a", "c", "nominalQuota: lots") + kueues("ClusterQueue", "b", "[1]") +
                          kueues("LocalQueue", "\"\"") +
                          kueues("Cohort", "c", "{resourceGroups: [{flavors: 3}, 4]}") +
                          kueues("ResourceFlavor", "f", "{nodeLabels: {a: other}, nodeTaints: [x]}"),
                      "cluster")
           .documents) {
    documents.documents.push_back({.object = std::move(strange.object)});
  }
  const LoadedPolicy loaded = load_policy(documents, served());
  CAPTURE(as_text(loaded.problems));
  REQUIRE(loaded.policy != nullptr);
  CHECK(loaded.policy->find_flavor("f")->node_labels.at("a") == "other");
  CHECK(loaded.policy->find_flavor("deleted") != nullptr);
}

TEST_CASE("with kueue: true, objects that were not given are no error") {
  const std::string queue =
      own("Queue", "q", "{flavors: [theirs], routeTo: [local], limits: [{flavor: theirs, max: {cpu: 1}}]}");
  const LoadedPolicy loaded = try_to_load(own("Settings", "s", "{kueue: true}") + queue);
  REQUIRE(as_text(loaded.problems).empty());
  CHECK(loaded.policy->find_queue("local", {.ns = "a"}));
  CHECK(try_to_load(queue).policy == nullptr);
  CHECK(try_to_load(queue + kueues("ResourceFlavor", "other") + kueues("LocalQueue", "local")).policy ==
        nullptr);
}

TEST_CASE("a Flavor adds to the ResourceFlavor of its name") {
  const PolicyPtr policy = must_load(
      own("Flavor", "f", "{maxPerPod: {cpu: 8}}") + kueues("ResourceFlavor", "f", "{nodeLabels: {old: x}}") +
      kueues("ResourceFlavor", "f", "{nodeLabels: {a: b}, nodeTaints: [{key: t, effect: NoSchedule}]}"));
  const Flavor& flavor = *policy->find_flavor("f");
  CHECK(flavor.node_labels == Labels{{"a", "b"}});
  CHECK(flavor.max_per_pod.get("cpu") == Quantity::whole(8));
  CHECK(flavor.node_taints.size() == 1);
}

TEST_CASE("kueue: false leaves Kueue's queues out") {
  const PolicyPtr policy =
      must_load(own("Settings", "s", "{kueue: false}") + kueues("LocalQueue", "q"), served());
  CHECK_FALSE(policy->kueue.on);
  CHECK_FALSE(policy->find_queue("q", {.ns = "a"}));
}

}  // namespace queuegate::test
