#include "queuegate/workload/pod_request.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/yaml.hpp"

using namespace queuegate;
using test::yaml;

TEST_CASE("a pod asks for the most that its containers need at one time") {
  const std::vector<std::pair<std::string, std::string>> rows{
      {"{containers: [{resources: {requests: {cpu: 1}, limits: {cpu: 3, memory: 4Gi}}}]}",
       "cpu 1, memory 4Gi"},
      {"{containers: [{resources: {requests: {cpu: 0}, limits: {cpu: 3}}}]}", "cpu 0"},
      {"{initContainers: [{restartPolicy: Always, resources: {requests: {cpu: 1}}}, {resources: {requests: "
       "{cpu: 2}}}],"
       " containers: [{resources: {requests: {cpu: 1}}}]}",
       "cpu 3"},
      {"{initContainers: [{resources: {requests: {cpu: 2}}}, {restartPolicy: Always, resources: {requests: "
       "{cpu: 1}}}],"
       " containers: [{}]}",
       "cpu 2"},
      {"{initContainers: [{restartPolicy: Always, resources: {requests: {cpu: 1, memory: 1Gi}}},"
       " {resources: {requests: {cpu: 2}}}], containers: [{resources: {requests: {memory: 1Gi}}}]}",
       "cpu 3, memory 2Gi"},
      {"{resources: {limits: {cpu: 4, memory: 1Gi}}, containers: [{resources: {requests: {cpu: 1}}}]}",
       "cpu 1, memory 1Gi"},
      {"{resources: {requests: {cpu: 4}}, overhead: {cpu: 250m}, containers: [{resources: {requests: {cpu: "
       "1}}}]}",
       "cpu 4250m"},
      {"{containers: [{resources: {requests: {cpu: -1, memory: 4GB}}}]}", ""}};
  for (const auto& [spec, request] : rows) {
    CAPTURE(spec);
    CHECK(pod_request(yaml(spec)).str() == request);
  }
}

TEST_CASE("a container's own limit beats a LimitRange's request, except in Kueue") {
  ClusterState cluster;
  const Value range = yaml(
      "{metadata: {name: a, namespace: team}, spec: {limits: [{type: Container, "
      "defaultRequest: {cpu: 1}, max: {memory: 2Gi}}]}}");
  cluster.observe("LimitRange", range);
  CHECK(cluster.take_changed_namespaces() == Strings{"team"});
  cluster.observe("LimitRange", range);
  CHECK(cluster.take_changed_namespaces().empty());
  const Value spec = yaml("{containers: [{resources: {limits: {cpu: 3}}}]}");
  CHECK(pod_request(spec, cluster.container_defaults("team")).str() == "cpu 3, memory 2Gi");
  CHECK(pod_request(spec, cluster.container_defaults("team"), {}, Arithmetic::kueue).str() ==
        "cpu 1, memory 2Gi");
  CHECK(pod_request(spec, cluster.container_defaults("tea")).str() == "cpu 3");
  cluster.begin_list("LimitRange");
  cluster.end_list("LimitRange");
  CHECK(cluster.take_changed_namespaces() == Strings{"team"});
  CHECK(cluster.container_defaults("team").requests.empty());
}
