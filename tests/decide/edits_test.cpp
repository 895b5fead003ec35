#include "decide/rows.hpp"

namespace queuegate::test {

TEST_CASE("defaults come first, then caps, then what is set") {
  ToyCluster cluster(
      main_queue("{defaults: {wallTime: 10h}}") +
      document("Rule", "a", "{cap: {wallTime: 2h, ttl: 1h}, set: {podLabels: {owner: '${user}'}}}") +
      document("Rule", "b", "{defaults: {wallTime: 1m, podLabels: {owner: nobody}}}"));
  const Admitted plain = cluster.dry_run(job(), {.user = "a@example.org"});
  CHECK(plain.object.at("/spec/activeDeadlineSeconds").integer() == 7200);
  CHECK(plain.object.at("/spec/ttlSecondsAfterFinished").integer() == 3600);
  CHECK(plain.object.at("/spec/template/metadata/labels/owner").text() == label_safe("a@example.org"));
  CHECK(plain.codes().empty());
  CHECK(cluster.dry_run(job().wall_time(7200)).codes().empty());
  CHECK(cluster.dry_run(job().wall_time(7201)).text() ==
        "  warning: changed: rule a changed spec.activeDeadlineSeconds from 7201 to 7200\n");
}

TEST_CASE("an edit of resources leaves the container valid") {
  struct Expected {
    std::string rule;
    Builder manifest;
    std::string resources;
  };
  const std::vector<Expected> rows{
      {"defaults: {perContainer: {memory: 1Gi}}", job(), "{requests: {memory: 1Gi}}"},
      {"defaults: {perContainer: {memory: 1Gi}}", job().limit("memory", "1Mi"), "{limits: {memory: 1Mi}}"},
      {"defaults: {perContainer: {nvidia.com/gpu: 1}}", job(), "{limits: {nvidia.com/gpu: '1'}}"},
      {"defaults: {perContainerLimit: {cpu: 2}}", job().cpu(3), "{requests: {cpu: '3'}, limits: {cpu: '3'}}"},
      {"cap: {perContainer: {cpu: 2}}", job().limit("cpu", "4"),
       "{requests: {cpu: '2'}, limits: {cpu: '4'}}"},
      {"cap: {perContainer: {nvidia.com/gpu: 2}}", job().gpus(4).request("nvidia.com/gpu", "4"),
       "{requests: {nvidia.com/gpu: '2'}, limits: {nvidia.com/gpu: '2'}}"},
      {"cap: {perContainerLimit: {cpu: 2}}", job().cpu(3).limit("cpu", "4"),
       "{requests: {cpu: '2'}, limits: {cpu: '2'}}"},
      {"set: {perContainer: {cpu: 2}}", job().limit("cpu", "1"),
       "{requests: {cpu: '2'}, limits: {cpu: '2'}}"}};
  for (const Expected& row : rows) {
    CAPTURE(row.rule);
    ToyCluster cluster(main_queue() + document("Rule", "r", "{" + row.rule + "}"));
    const Admitted admitted = cluster.dry_run(row.manifest);
    CHECK(admitted.allowed());
    CHECK(admitted.pod_spec().at("/containers/0/resources").dump() == yaml(row.resources).dump());
  }
}

TEST_CASE("without Kueue, edits go to the fields that act, whatever Kueue's labels say") {
  ToyCluster cluster(main_queue("{defaults: {priorityClass: low}}") +
                     document("Rule", "r", "{set: {maxExecTime: 1h}}"));
  const Admitted labelled =
      cluster.dry_run(job().label(priority_class_label, "high").label(max_exec_time_label, "60"));
  CHECK(labelled.pod_spec()["priorityClassName"].text() == "low");
  CHECK(labelled.object.at("/spec/activeDeadlineSeconds").integer() == 3600);
  CHECK(cluster.dry_run(job().wall_time(60)).object.at("/spec/activeDeadlineSeconds").integer() == 60);
}

TEST_CASE("a value that was changed in an exported manifest is the user's own") {
  ToyCluster cluster(main_queue("{defaults: {wallTime: 10h}}"));
  const Admitted exported = cluster.dry_run(job());
  CHECK(cluster.dry_run(exported.changed("/spec/activeDeadlineSeconds", 60))
            .object.at("/spec/activeDeadlineSeconds")
            .integer() == 60);
}

TEST_CASE("forging the edits stamp is the same as submitting what it says") {
  ToyCluster cluster(main_queue("{limits: [{max: {nvidia.com/gpu: 2}}]}"));
  const std::string limit = "/spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu";
  const Admitted admitted = cluster.dry_run(
      job().gpus(8).annotation(stamp::edits, R"([{"path":")" + limit + R"(","was":"1","now":"8"}])"));
  CHECK(admitted.object.at(limit).text() == "1");
  check_rows(cluster, {{"no JSON", job().gpus(8).annotation(stamp::edits, "[{"), "never-fits"}});
}

TEST_CASE("warn mode changes nothing but the stamps of the user and the queue") {
  ToyCluster cluster(document("Settings", "site", "{mode: warn}") +
                     main_queue("{defaults: {wallTime: 1h}, pauseScheduling: true}"));
  const Admitted admitted = cluster.create(job());
  CHECK(admitted.decision.verdict == Verdict::allow);
  CHECK(admitted.codes() == "held changed");
  CHECK(admitted.object["metadata"]["annotations"].dump() ==
        R"({"queuegate.io/queue":"main","queuegate.io/user":"alice"})");
  CHECK_FALSE(admitted.object.at("/spec/activeDeadlineSeconds").exists());
  CHECK_THAT(cluster.dry_run(job().no_queue()).text(),
             ContainsSubstring("warning: queue-missing: would be refused"));
}

TEST_CASE("a rule in warn mode only warns") {
  ToyCluster cluster(
      main_queue() +
      document("Rule", "r",
               "{mode: warn, cap: {wallTime: 1h}, require: {pods: {max: 1}}, limits: [{max: {pods: 1}}]}"));
  const Admitted admitted = cluster.create(job().parallelism(2));
  CHECK(admitted.allowed());
  CHECK(admitted.codes() == "changed requirement never-fits");
  CHECK_FALSE(admitted.object.at("/spec/activeDeadlineSeconds").exists());
}

}  // namespace queuegate::test
