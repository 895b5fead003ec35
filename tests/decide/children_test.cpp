#include "decide/rows.hpp"

namespace queuegate::test {

namespace {

Builder pod_of(const Admitted& owner) {
  return Builder::pod()
      .with("/metadata", owner.object.at("/spec/template/metadata"))
      .with("/spec", owner.pod_spec())
      .name("child")
      .owned_by(owner.object);
}

}  // namespace

TEST_CASE("a Job's pods are charged through it, and by themselves once it has gone") {
  ToyCluster cluster(main_queue("{limits: [{per: user, max: {nvidia.com/gpu: 2}}]}"));
  const Admitted parent = cluster.create(job().name("parent").gpus(1));
  const Admitted child = cluster.create(pod_of(parent).label("batch.kubernetes.io/controller-uid", "x"),
                                        controller("job-controller"));
  check_rows(cluster, {{"counted once", job().gpus(1), ""},
                       {"a forged child", pod_of(parent).name("forged").queue("main"), "forbidden-change"}});
  CHECK(cluster.update(child.changed("/spec/containers/0/resources/requests/cpu", "9")).codes() ==
        "forbidden-change");
  CHECK(cluster.update(child.changed("/metadata/ownerReferences", {})).codes() == "forbidden-change");
  CHECK(cluster.update(child.changed("/metadata/labels", {})).codes() == "forbidden-change");
  CHECK(cluster.update(child.changed("/metadata/labels/note", "x")).codes().empty());

  cluster.remove(parent.object);
  CHECK(cluster.dry_run(job().gpus(2)).decision.temporary);
  cluster.update(child.changed("/metadata/ownerReferences", {}), controller("generic-garbage-collector"));
  CHECK_FALSE(cluster.dry_run(job().gpus(2)).decision.temporary);
  check_rows(cluster, {{"the orphan counts", job().gpus(2), "over-limit"},
                       {"for its user only", job().gpus(2), "", {.user = "bob"}}});
}

TEST_CASE("a holder's children are charged to the person who wrote the template") {
  ToyCluster cluster(
      main_queue("{defaults: {wallTime: 1h}, require: {kind: {notIn: [Pod, Job]}}, limits: [{per: user, max: "
                 "{nvidia.com/gpu: 1}}]}"));
  const Admitted set = cluster.create(
      Builder::holder("StatefulSet").gpus(1).in_pod(annotation_pointer("", stamp::user), "bob"));
  const Admitted pod = cluster.create(pod_of(set), controller("statefulset-controller"));
  CHECK(pod.codes().empty());
  CHECK(pod.decision.user == "alice");
  CHECK_FALSE(pod.object.at("/spec/activeDeadlineSeconds").exists());
  CHECK(cluster.dry_run(pod_of(set).name("second"), controller("statefulset-controller")).codes() ==
        "over-limit");

  const Admitted cron = cluster.create(Builder::cron_job(), {.user = "bob"});
  Value made = job()
                   .with("/metadata", cron.object.at("/spec/jobTemplate/metadata"))
                   .with("/spec", cron.object.at("/spec/jobTemplate/spec"))
                   .name("tick")
                   .owned_by(cron.object);
  const Admitted tick = cluster.dry_run(made, controller("cronjob-controller"));
  CHECK(tick.codes().empty());
  CHECK(tick.decision.user == "bob");
  CHECK(tick.object.at("/spec/activeDeadlineSeconds").integer() == 3600);
  CHECK(cluster.dry_run(made, controller("an-add-on")).codes() == "requirement");
}

TEST_CASE("a template is stamped again only when it changes") {
  ToyCluster cluster(main_queue("{require: {image: {matches: ['registry.example/*']}}}"));
  const std::string image = "/spec/template/spec/containers/0/image";
  const Admitted created = cluster.create(Builder::holder("Deployment"));
  const Person bob{.user = "bob"};
  CHECK(cluster.update(created.changed("/metadata/labels/note", "x"), bob).object["spec"] ==
        created.object["spec"]);
  CHECK(cluster.update(created.changed("/spec/template/metadata", {}), bob).object["spec"] ==
        created.object["spec"]);
  CHECK(cluster.update(created.changed(image, "elsewhere"), bob).codes() == "requirement");
  CHECK(annotation_of(
            cluster.update(created.changed(image, "registry.example/new"), bob).object.at("/spec/template"),
            stamp::user) == "bob");

  const Admitted old{.object = cluster.store(Builder::holder("StatefulSet").with(image, "elsewhere"))};
  const Admitted labelled = cluster.update(old.changed("/metadata/labels/note", "x"));
  CHECK(labelled.allowed());
  CHECK(labelled.object["spec"] == old.object["spec"]);
  CHECK(cluster.dry_run(pod_of(old), controller("statefulset-controller")).allowed());
}

TEST_CASE("a DaemonSet's pods get no flavor") {
  ToyCluster cluster(gpu_flavors() + main_queue("{flavors: [a100]}"));
  const Admitted pod = cluster.create(pod_of(cluster.create(Builder::holder("DaemonSet"))),
                                      controller("daemon-set-controller"));
  CHECK(pod.allowed());
  CHECK_FALSE(pod.object.at("/spec/nodeSelector").exists());
}

}  // namespace queuegate::test
