#include "queuegate/workload/node_demands.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/yaml.hpp"

using namespace queuegate;
using test::yaml;

namespace {

NodeDemands with_terms(std::string_view terms) {
  Value spec;
  spec.set(node_terms_pointer, yaml(terms));
  return NodeDemands::read(spec);
}

}  // namespace

TEST_CASE("a flavor is contradicted only on its own keys, and only in every term") {
  const Labels a100{{"gpu", "a100"}};
  CHECK(NodeDemands{.selector = {{"gpu", "v100"}}}.contradicts(a100));
  CHECK_FALSE(NodeDemands{.selector = {{"disk", "ssd"}}}.contradicts(a100));
  CHECK(with_terms("[{matchExpressions: [{key: gpu, operator: DoesNotExist}]}]").contradicts(a100));
  CHECK_FALSE(with_terms("[{matchExpressions: [{key: gpu, operator: In, values: [v100]}]},"
                         " {matchExpressions: [{key: disk, operator: Exists}]}]")
                  .contradicts(a100));
}

TEST_CASE("a node must meet one whole term") {
  const NodeDemands demands = with_terms(
      "[{}, {matchExpressions: [{key: cores, operator: Gt, values: ['8']}],"
      " matchFields: [{key: metadata.name, operator: NotIn, values: [kept]}]}]");
  CHECK(demands.accepts_node("free", {{"cores", "9"}}));
  CHECK_FALSE(demands.accepts_node("free", {{"cores", "8"}}));
  CHECK_FALSE(demands.accepts_node("kept", {{"cores", "9"}}));
  CHECK(demands.insists_on("cores", "9") == false);
  CHECK(with_terms("[{matchExpressions: [{key: cores, operator: Exists}]}]").insists_on("cores", "9"));
}

TEST_CASE("only a taint that repels needs a toleration") {
  const std::vector<Taint> taints{{.key = "soft", .effect = "PreferNoSchedule"},
                                  {.key = "gpu", .value = "1", .effect = "NoSchedule"}};
  CHECK(NodeDemands{}.untolerated(taints) == &taints[1]);
  CHECK(NodeDemands{.tolerations = {{.key = "gpu", .value = "2"}}}.untolerated(taints) == &taints[1]);
  CHECK(NodeDemands{.tolerations = {{.op = "Exists"}}}.untolerated(taints) == nullptr);
}
