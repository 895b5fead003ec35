#include <catch2/catch_test_macros.hpp>

#include "queuegate/offline/formats/formats.hpp"
#include "queuegate/offline/offline_cluster.hpp"
#include "support/golden.hpp"
#include "support/policy.hpp"

namespace queuegate::test {
namespace {

std::string job_text(const std::string& name, const std::string& queue, const std::string& requests) {
  return "---\napiVersion: batch/v1\nkind: Job\nmetadata:\n  name: " + name +
         "\n  labels: {kueue.x-k8s.io/queue-name: " + queue +
         "}\nspec:\n  template:\n    spec:\n      restartPolicy: Never\n      containers:\n"
         "      - name: main\n        image: app\n        resources: {requests: " +
         requests + "}\n";
}

}  // namespace

TEST_CASE("the text of check") {
  const std::string policy = document("Flavor", "small", "{nodeLabels: {size: small}, maxPerPod: {cpu: 8}}") +
                             document("CostModel", "prices", "{prices: {cpu: 0.5}}") +
                             document("Budget", "money", "{costModel: prices, windows: [{amount: 100}]}") +
                             main_queue("{flavors: [small], budget: money, defaults: {wallTime: 1h}}") +
                             document("Queue", "paused", "{pauseScheduling: true}") +
                             document("Queue", "staff", "{access: {groups: [staff]}}") +
                             document("Queue", "any", "{routeTo: [staff, main]}");
  const std::string manifests =
      job_text("allowed", "main", "{cpu: 2}") + job_text("held", "paused", "{cpu: 2}") +
      job_text("misspelt", "mian", "{cpu: 2}") + job_text("invalid", "main", "{memory: 4GB}") +
      job_text("no-access", "staff", "{cpu: 2}") + job_text("no-route", "any", "{cpu: 16}") +
      "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: skipped}}\n";
  const offline::OfflineCluster cluster(policy_from(policy), {}, parse_time("2027-01-10").value());
  const offline::Format& format = offline::format_named("text");
  Strings pieces;
  offline::Tally tally;
  for (const Document& manifest : offline::read_manifests(manifests, "jobs.yaml").documents) {
    const offline::Result result = cluster.check({}, manifest);
    tally.count(result);
    pieces.push_back(format.piece(result, {}));
  }
  check_golden("offline", "every verdict", format.whole(pieces, tally, {}));
}

}  // namespace queuegate::test
