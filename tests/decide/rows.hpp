#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "support/golden.hpp"
#include "support/toy_cluster.hpp"

namespace queuegate::test {

using Catch::Matchers::ContainsSubstring;

inline Builder job() { return Builder::job(); }

struct Row {
  std::string name;
  Value object;
  std::string codes;
  Person person;
};

// Each row is a dry run against the same cluster. A row states its codes, and the golden file of the test
// case has its full text.
inline void check_rows(ToyCluster& cluster, const std::vector<Row>& rows) {
  for (const Row& row : rows) {
    const Admitted admitted = cluster.dry_run(row.object, row.person);
    INFO(row.name << "\n" << admitted.text());
    CHECK(admitted.codes() == row.codes);
    check_golden("decide", row.name, admitted.text());
  }
}

inline void check_rows(const std::string& policy, const std::vector<Row>& rows) {
  ToyCluster cluster(policy);
  check_rows(cluster, rows);
}

inline std::string gpu_flavors() {
  return document("Flavor", "cpu", "{maxPerPod: {nvidia.com/gpu: 0}}") +
         document("Flavor", "a100",
                  "{nodeLabels: {gpu: a100}, tolerations: [{key: gpu, operator: Exists}], maxPerPod: "
                  "{nvidia.com/gpu: 8}}") +
         document("Flavor", "h100", "{nodeLabels: {gpu: h100}, maxPerPod: {nvidia.com/gpu: 4}}");
}

inline std::string kueue_object(const std::string& kind, const std::string& name,
                                const std::string& spec = "{}") {
  return "---\napiVersion: kueue.x-k8s.io/v1beta2\nkind: " + kind + "\nmetadata: {name: " + name +
         (kind == "LocalQueue" ? ", namespace: team" : "") + "}\nspec: " + spec + "\n";
}

// LocalQueue main, with 16 CPUs on any node, and 100 CPUs and 4 GPUs on A100 nodes.
inline std::string kueue_site(const std::string& cluster_queue_fields = "namespaceSelector: {}") {
  return kueue_object("ResourceFlavor", "any") +
         kueue_object("ResourceFlavor", "a100", "{nodeLabels: {gpu: a100}}") +
         kueue_object("ClusterQueue", "shared",
                      "{" + cluster_queue_fields +
                          ", resourceGroups: [{coveredResources: [cpu, nvidia.com/gpu], flavors: ["
                          "{name: any, resources: [{name: cpu, nominalQuota: 16}, {name: nvidia.com/gpu, "
                          "nominalQuota: 0}]},"
                          "{name: a100, resources: [{name: cpu, nominalQuota: 100}, {name: nvidia.com/gpu, "
                          "nominalQuota: 4}]}]}]}") +
         kueue_object("LocalQueue", "main", "{clusterQueue: shared}");
}

}  // namespace queuegate::test
