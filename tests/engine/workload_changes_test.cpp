#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "engine_site.hpp"

namespace queuegate::test {

namespace {

std::string licence_site() {
  return main_queue("{limits: [{per: label, label: project, max: {pods: 2}}]}") +
         document("Rule", "solver", "{when: {labels: {solver: {exists: true}}}, limits: [{max: {pods: 1}}]}");
}

Value limit_range(int cpus) {
  return yaml(
      "{apiVersion: v1, kind: LimitRange, metadata: {name: a, namespace: team}, spec: {limits: [{type: "
      "Container, defaultRequest: {cpu: " +
      std::to_string(cpus) + "}}]}}");
}

}  // namespace

TEST_CASE("only a Job that a limit counts waits for a terminating pod before it replaces the pod") {
  ToyCluster cluster(main_queue("{limits: [{max: {cpu: 4}}]}") + document("Queue", "free"));
  const std::string field = "/spec/podReplacementPolicy";
  CHECK(cluster.create(cpu_job("free").queue("free")).object.at(field).text() == "TerminatingOrFailed");
  const Admitted counted = cluster.create(cpu_job("a"));
  CHECK(counted.object.at(field).text() == "Failed");
  CHECK(cluster.update(counted.changed(field, "TerminatingOrFailed")).object.at(field).text() == "Failed");
  CHECK(cluster.validate(cluster.dry_run(cpu_job("b")).changed(field, "TerminatingOrFailed")).temporary);
}

TEST_CASE("a started workload cannot leave a limit by a change of its labels") {
  ToyCluster cluster(licence_site());
  const Builder manifest = cpu_job("a").label("solver", "yes").label("project", "x");
  SECTION("after the start") {
    const Admitted running = cluster.create(manifest);
    CHECK(cluster.update(running.changed("/metadata/labels/solver", {})).text() ==
          "  forbidden-change: the Job has started, and this change would take it out of the limit of rule "
          "solver\n"
          "    fix: leave what the rule's `when` tests as it is, or delete the Job and submit it again\n");
    CHECK(cluster.update(running.changed("/metadata/labels/project", "y")).codes() == "forbidden-change");
    CHECK(cluster.update(running.changed("/metadata/labels/note", "y")).allowed());
  }
  SECTION("but it can before") {
    const Admitted changed =
        cluster.update(cluster.create(manifest.suspended()).changed("/metadata/labels/project", "y"));
    CHECK(changed.allowed());
    CHECK(annotation_of(changed.object.at("/spec/template"), stamp::labels) == "project=y");
  }
}

TEST_CASE("a suspended Job keeps its accounts while it may have pods, whatever its status says") {
  ToyCluster cluster(licence_site() + document("Queue", "other"));
  const Admitted running = cluster.create(cpu_job("a").label("project", "x"));
  const Admitted suspended = cluster.update(running.changed("/spec/suspend", true));
  SECTION("before its pod is seen") {}
  SECTION("after its pod is seen") {
    cluster.store(pod_of(running.object, "a-1"));
    cluster.clock.advance(pod_watch_lag);
  }
  CHECK(cluster.update(suspended.changed(label_pointer("", queue_label), "other")).codes() ==
        "forbidden-change");
  CHECK(cluster.update(suspended.changed("/metadata/labels/project", "y")).codes() == "forbidden-change");
}

TEST_CASE("an orphaned pod stays on its Job's accounts") {
  ToyCluster cluster(licence_site());
  const Value job = cluster.create(cpu_job("a").label("solver", "yes").label("project", "x")).object;
  Value pod = cluster.store(pod_of(job, "a-1"));
  pod.erase("/metadata/ownerReferences");
  cluster.store(pod);
  cluster.remove(job);
  cluster.clock.advance(pod_watch_lag);
  CHECK(cluster.dry_run(cpu_job("b").label("solver", "yes")).codes() == "over-limit");
  CHECK(cluster.dry_run(cpu_job("c").label("project", "x").parallelism(2)).codes() == "over-limit");
  CHECK(cluster.dry_run(cpu_job("d").label("project", "y").parallelism(2)).allowed());
}

TEST_CASE("the pods of a deleted Job stay under a Rule that is renamed") {
  const Seconds since_deletion = GENERATE(Seconds{0}, pod_watch_lag);
  ToyCluster cluster(licence_site());
  const Value job = cluster.create(cpu_job("a").label("solver", "yes")).object;
  cluster.remove(job);
  cluster.clock.advance(since_deletion);
  cluster.set_policy(
      main_queue() +
      document("Rule", "new", "{when: {labels: {solver: {exists: true}}}, limits: [{max: {pods: 1}}]}"));
  cluster.store(pod_of(job, "a-1"));
  cluster.engine.set_synced(true);
  CHECK(cluster.dry_run(cpu_job("b").label("solver", "yes")).codes() == "over-limit");
}

TEST_CASE("a new Job does not hide the unseen pods of a deleted Job of the same name") {
  ToyCluster cluster(main_queue("{limits: [{max: {cpu: 1}}]}"));
  cluster.remove(cluster.create(cpu_job("a")).object);
  CHECK(cluster.dry_run(cpu_job("a")).codes() == "over-limit");
  cluster.clock.advance(pod_watch_lag);
  CHECK(cluster.dry_run(cpu_job("a")).allowed());
}

TEST_CASE("the charge for a deleted Job's unseen pods does not hide more pods than it stands for") {
  ToyCluster cluster(main_queue("{limits: [{max: {cpu: 4}}]}"));
  Admitted job = cluster.create(cpu_job("a").parallelism(2).with("/spec/completions", 4));
  job = cluster.update(job.changed("/spec/parallelism", 1));
  job = cluster.update(job.changed("/spec/parallelism", 4));
  for (const char* name : {"a-1", "a-2", "a-3", "a-4"}) {
    cluster.store(pod_of(job.object, name));
  }
  cluster.remove(job.object);
  CHECK(cluster.dry_run(cpu_job("b")).codes() == "over-limit");
}

TEST_CASE("a Job cannot grow into the room of a pod that the watch brings after the pod's end") {
  ToyCluster cluster(main_queue("{limits: [{max: {cpu: 2}}]}"));
  Admitted job = cluster.create(cpu_job("a").with("/spec/completions", 4));
  REQUIRE(cluster.create(cpu_job("b")).allowed());
  cluster.store(pod_of(job.object, "a-ended"));
  cluster.store(pod_of(job.object, "a-running"));
  CHECK(cluster.update(job.changed("/spec/parallelism", 2)).codes() == "over-limit");
  CHECK(cluster.update(job.changed("/metadata/labels/note", "yes")).allowed());
}

TEST_CASE("a new Job does not hide the pods of an earlier Job of its name that the watch has missed") {
  ToyCluster cluster(main_queue("{limits: [{max: {cpu: 1}}]}"));
  const Value missed = cluster.admit(cpu_job("a")).object;
  cluster.store(pod_of(missed, "a-1"));
  const Admitted again = cluster.admit(cpu_job("a"));
  CHECK(again.decision.temporary);
  CHECK(again.text() ==
        "  over-limit: an earlier submission was allowed and has not been seen stored yet\n"
        "    fix: submit it again in a moment\n");
}

TEST_CASE("a create that met a taken name does not let the next create pass the old Job's pods") {
  ToyCluster cluster(main_queue("{limits: [{max: {cpu: 1}}]}"));
  const Value job = cluster.create(cpu_job("a")).object;
  cluster.store(pod_of(job, "a-1"));
  REQUIRE(cluster.admit(cpu_job("a")).allowed());
  cluster.remove(job);
  CHECK(cluster.dry_run(cpu_job("a")).codes() == "over-limit");
}

TEST_CASE("a Job cannot grow into the pending charge of an earlier create of its name") {
  ToyCluster cluster(main_queue("{limits: [{max: {cpu: 3}}]}"));
  REQUIRE(cluster.admit(cpu_job("a", 2)).allowed());
  const Admitted job = cluster.create(cpu_job("a").with("/spec/completions", 2));
  cluster.store(cpu_job("older", 2));
  CHECK(cluster.update(job.changed("/spec/parallelism", 2)).codes() == "over-limit");
}

TEST_CASE("a lower LimitRange frees nothing while a Job's pods may be on their way") {
  ToyCluster cluster(main_queue("{limits: [{max: {cpu: 4}}]}"));
  cluster.engine.observe(limit_range(4));
  const Admitted job = cluster.admit(Builder::job());
  SECTION("the Job has been seen") {
    const Value stored = cluster.store(job.object);
    cluster.engine.observe(limit_range(1));
    cluster.engine.reread(stored);
  }
  SECTION("the Job is seen only afterwards") {
    cluster.engine.observe(limit_range(1));
    cluster.store(job.object);
  }
  CHECK(cluster.dry_run(cpu_job("other")).codes() == "over-limit");
  cluster.clock.advance(pod_watch_lag);
  CHECK(cluster.dry_run(cpu_job("other")).allowed());
}

TEST_CASE("a Job that started in warn mode cannot name another queue once the site enforces") {
  const std::string queues = main_queue() + document("Queue", "other");
  ToyCluster cluster(document("Settings", "site", "{mode: warn, defaultQueue: main}") + queues);
  const Admitted job = cluster.create(cpu_job("a").no_queue());
  cluster.set_policy(document("Settings", "site", "{defaultQueue: main}") + queues);
  CHECK(cluster.update(job.changed(label_pointer("", queue_label), "other")).codes() == "forbidden-change");
  CHECK(cluster.update(job.changed(label_pointer("", queue_label), "main")).allowed());
}

TEST_CASE("a Job is charged for the pods that it got under an earlier LimitRange") {
  ToyCluster cluster(main_queue("{limits: [{max: {cpu: 8}}]}"));
  cluster.engine.observe(limit_range(4));
  const Admitted job = cluster.create(Builder::job().parallelism(2));
  for (const char* name : {"train-1", "train-2"}) {
    Value pod = pod_of(job.object, name);
    pod.set("/spec/containers/0/resources/requests/cpu", "4");
    cluster.store(pod);
  }
  cluster.engine.observe(limit_range(1));
  CHECK(cluster.engine.take_namespaces_to_reread() == Strings{"team"});
  cluster.engine.reread(job.object);
  CHECK(cluster.dry_run(cpu_job("other")).codes() == "over-limit");
  CHECK(cluster.update(job.changed("/spec/parallelism", 3)).codes() == "over-limit");
  cluster.remove(cluster.stored.at("Pod/team/train-1"));
  CHECK(cluster.dry_run(cpu_job("other", 3)).allowed());
  CHECK_FALSE(cluster.dry_run(cpu_job("other", 4)).allowed());
}

TEST_CASE("a Job that is stopped before its pods are seen keeps its charge while they may be on their way") {
  ToyCluster cluster(main_queue(waiting_limit(1)));
  cluster.create(cpu_job("a"));
  cluster.create(cpu_job("b"));
  const Admitted running = cluster.release_all().at(0);
  SECTION("suspended") { cluster.update(running.changed("/spec/suspend", true)); }
  SECTION("scaled to 0") { cluster.update(running.changed("/spec/parallelism", 0)); }
  SECTION("deleted") { cluster.remove(running.object); }
  SECTION("suspended with a pod in its status, and then deleted") {
    Value stopping = cluster.store(running.changed("/status/active", 1));
    stopping.set("/spec/suspend", true);
    cluster.remove(cluster.update(stopping).object);
  }
  CHECK(cluster.release_all().empty());
  CHECK(cluster.engine.plan()->wake_at == cluster.clock.now() + pod_watch_lag);

  const Value pod = cluster.store(pod_of(running.object, "a-1"));
  cluster.clock.advance(pod_watch_lag);
  CHECK(cluster.release_all().empty());
  cluster.remove(pod);
  CHECK(names_of(cluster.release_all()) == Strings{"b"});
}

TEST_CASE("a suspended Job whose pods still run is told which limit keeps it from growing") {
  ToyCluster cluster(main_queue(waiting_limit(2)));
  cluster.create(cpu_job("a").with("/spec/completions", 2));
  cluster.create(cpu_job("b"));
  const Admitted running = cluster.release_all().at(0);
  cluster.store(pod_of(running.object, "a-1"));
  const Admitted suspended = cluster.update(running.changed("/spec/suspend", true));
  CHECK(cluster.update(suspended.changed("/spec/parallelism", 2)).codes() == "over-limit");
}

TEST_CASE("what warn mode let into the default queue counts once the site enforces") {
  const std::string queues =
      document("Queue", "entry", "{routeTo: [main]}") + main_queue("{limits: [{max: {cpu: 4}}]}");
  ToyCluster cluster(document("Settings", "site", "{mode: warn, defaultQueue: entry}") + queues);
  CHECK(label_of(cluster.create(cpu_job("a", 3).no_queue()).object, queue_label).empty());
  cluster.set_policy(document("Settings", "site", "{defaultQueue: entry}") + queues);
  CHECK(cluster.dry_run(cpu_job("b", 2)).codes() == "over-limit");
}

TEST_CASE("a kind that cannot be held is refused where it would have to wait") {
  const auto [spec, codes] =
      GENERATE(table<std::string, std::string>({{"{pauseScheduling: true}", "queue-paused"},
                                                {"{waitForNodes: true}", "requirement"},
                                                {waiting_limit(1), ""}}));
  ToyCluster cluster(main_queue(spec) +
                     document("WorkloadKind", "sweep",
                              "{group: example.com, version: v1, kind: Sweep, resource: sweeps, podSets: "
                              "[{template: /spec/template}], finished: {conditions: [Done]}}"));
  CHECK(cluster.create(Builder::custom("example.com/v1", "Sweep", "/spec/template").cpu(1)).codes() == codes);
}

TEST_CASE("a custom kind with a field of the wrong type is refused") {
  ToyCluster cluster(main_queue("{limits: [{max: {cpu: 4}}]}"));
  const Builder manifest =
      Builder::custom("kubeflow.org/v1", "PyTorchJob", "/spec/pytorchReplicaSpecs/Worker/template").cpu(1);
  const std::string replicas = "/spec/pytorchReplicaSpecs/Worker/replicas";
  CHECK(cluster.create(manifest.with(replicas, "50")).codes() == "invalid");
  CHECK(cluster.update(cluster.create(manifest).changed(replicas, "50")).codes() == "invalid");

  // An object that was stored so can still lose its finalizers.
  Value stored = cluster.store(manifest.name("old").with(replicas, "50"));
  stored.set("/metadata/labels/note", "x");
  CHECK(cluster.update(stored).allowed());
}

}  // namespace queuegate::test
