#include "decide/rows.hpp"

namespace queuegate::test {

TEST_CASE("growth is judged and charged, and an unrelated edit is not") {
  ToyCluster cluster(main_queue("{require: {wallTime: {max: 1h}}, limits: [{max: {nvidia.com/gpu: 4}}]}"));
  cluster.create(job().name("other").gpus(1).wall_time(60));
  const Admitted created = cluster.create(job().gpus(1).parallelism(1).wall_time(60));
  CHECK(cluster.update(created.changed("/spec/parallelism", 4)).codes() == "over-limit");
  CHECK(cluster.update(created.changed("/spec/activeDeadlineSeconds", 3601)).codes() == "requirement");
  CHECK(cluster.update(created.changed("/spec/activeDeadlineSeconds", {})).codes() == "requirement");
  const Admitted grown = cluster.update(created.changed("/spec/parallelism", 3));
  CHECK(grown.allowed());
  CHECK(cluster.dry_run(job().name("third").gpus(1).wall_time(60)).codes() == "over-limit");

  cluster.set_policy(
      main_queue("{require: {wallTime: {max: 1s}, labels: {bad: {exists: false}}}, limits: [{max: "
                 "{nvidia.com/gpu: 1}}]}"));
  CHECK(cluster.update(grown.changed("/metadata/labels/bad", "x")).codes() == "requirement");
  CHECK(cluster.update(grown.changed("/metadata/labels/note", "x")).codes().empty());
  const Admitted shorter = cluster.update(grown.changed("/spec/activeDeadlineSeconds", 30));
  CHECK(shorter.codes().empty());
  CHECK(cluster.update(shorter.changed("/spec/parallelism", 2)).codes().empty());
}

TEST_CASE("a cap holds on an update too") {
  ToyCluster cluster(main_queue() + document("Rule", "r", "{cap: {wallTime: 1h}}"));
  const Admitted created = cluster.create(job().wall_time(60));
  CHECK(cluster.update(created.changed("/spec/activeDeadlineSeconds", 9999))
            .object.at("/spec/activeDeadlineSeconds")
            .integer() == 3600);
}

TEST_CASE("applying the original manifest again puts everything back") {
  ToyCluster cluster(gpu_flavors() + document("Flavor", "own", "{nodeLabels: {own: x}, exclusive: true}") +
                     main_queue("{routeTo: [gpu]}") +
                     document("Queue", "gpu", "{flavors: [a100], defaults: {wallTime: 9h}}") +
                     document("Rule", "r", "{cap: {wallTime: 1h}}"));
  Value original =
      job().gpus(1).term("{key: zone, operator: Exists}").in_pod("/spec/tolerations/-", yaml("{key: mine}"));
  const Admitted created = cluster.create(original);
  apply_server_defaults(original);
  for (const char* key : {"namespace", "uid", "resourceVersion", "generation", "creationTimestamp"}) {
    original.set(child_pointer("/metadata", key), created.object["metadata"][key]);
  }
  CHECK(cluster.mutate(original, {.user = "bob"}, created.object).object.dump() == created.object.dump());
  CHECK(cluster.update(original).codes().empty());
}

TEST_CASE("the queue can change only before the start") {
  ToyCluster cluster(gpu_flavors() + main_queue("{flavors: [a100]}") +
                     document("Queue", "other", "{flavors: [h100]}") +
                     document("Queue", "shut", "{pauseAdmission: true}"));
  const std::string label = label_pointer("", queue_label);
  const Admitted running = cluster.create(job().name("running"));
  CHECK(cluster.update(running.changed(label, "other")).codes() == "forbidden-change");
  CHECK(cluster.update(running.changed(label, {})).codes() == "forbidden-change");
  CHECK(annotation_of(cluster.update(running.changed(annotation_pointer("", stamp::user), "bob")).object,
                      stamp::user) == "alice");

  const Admitted waiting = cluster.create(job().suspended());
  CHECK(cluster.update(waiting.changed(label, "shut")).codes() == "queue-paused");
  CHECK(cluster.update(waiting.changed("/spec/template/spec/nodeSelector/gpu", "h100")).codes() ==
        "no-flavor");
  const Admitted moved = cluster.update(waiting.changed(label, "other"), {.user = "bob"});
  CHECK(moved.codes().empty());
  CHECK(moved.pod_spec()["nodeSelector"]["gpu"].text() == "h100");
  CHECK(annotation_of(moved.object, stamp::user) == "alice");
}

}  // namespace queuegate::test
