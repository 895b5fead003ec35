#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "support/scene.hpp"

namespace queuegate::schedule {
namespace {

using test::queue_document;
using test::Scene;

std::string node_queue() { return queue_document("{waitForNodes: true, reserveAfter: 10s}"); }

TEST_CASE("only nodes that a pod could be bound to count", "[nodes]") {
  struct Row {
    std::string node;
    std::string spec;
    bool starts = false;
  };
  const std::string tainted = ", spec: {taints: [{key: gpu, effect: NoSchedule}]}";
  const auto zone = [](std::string_view op) {
    return fmt::format(
        "{{affinity: {{nodeAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: "
        "{{nodeSelectorTerms: [{{matchExpressions: [{{key: zone, operator: {}, values: [a]}}]}}]}}}}}}}}",
        op);
  };
  const Row row = GENERATE_COPY(values<Row>({
      {"", "{nodeSelector: {zone: a}}", true},
      {"", "{nodeSelector: {zone: b}}", false},
      {"", zone("In"), true},
      {"", zone("NotIn"), false},
      {tainted, "{}", false},
      {tainted, "{tolerations: [{key: gpu, operator: Exists}]}", true},
      {", spec: {taints: [{key: gpu, effect: PreferNoSchedule}]}", "{}", true},
      {", spec: {unschedulable: true}", "{}", false},
      {", status: {conditions: [{type: Ready, status: Unknown}]}", "{}", false},
  }));
  CAPTURE(row.node, row.spec);
  Scene scene(node_queue());
  scene.put_node("a", "{cpu: 8}", "{zone: a}", row.node);
  scene.hold({.name = "job", .spec = row.spec});
  CHECK(scene.pass().size() == (row.starts ? 1 : 0));
  const bool may_return = !row.node.empty() && row.node != tainted;
  CHECK((row.starts || scene.waiting("job").reason.cause == (may_return ? Cause::nodes : Cause::never_fits)));
}

TEST_CASE("room is counted node by node, with pods that are not gated", "[nodes]") {
  Scene scene(node_queue());
  scene.put_node("a", "{cpu: 8}");
  scene.put_node("b", "{cpu: 8}");
  scene.put_node("c", "{cpu: 8, pods: 1}");
  scene.put_pod("one", "{cpu: 5}", "a");
  scene.put_pod("two", "{cpu: 5}", "b");
  scene.put_pod("three", "{}", "c");
  scene.hold({.name = "wide", .requests = "{cpu: 4}"});
  scene.hold({.name = "many", .requests = "{cpu: 3}", .pods = 3});
  scene.hold({.name = "pair", .requests = "{cpu: 3}", .pods = 2});
  CHECK(scene.pass() == Strings{"pair"});
  CHECK(scene.waiting("wide").reason.message ==
        "there is no room for its pod (cpu 4) on the 3 nodes that suit it");
  CHECK(scene.waiting("many").reason.message ==
        "there is room for at most 2 of its 3 pods (cpu 3) on the 3 nodes that suit it");
}

TEST_CASE("a workload needs room for only as many pods as the empty nodes hold", "[nodes]") {
  Scene scene(node_queue());
  scene.put_node("a", "{cpu: 8}");
  scene.put_pod("agent", "{cpu: 1}", "a", "DaemonSet");
  scene.put_pod("other", "{cpu: 1}", "a");
  scene.hold({.name = "whole-node", .requests = "{cpu: 8}"});
  scene.hold({.name = "sweep", .pods = 100});
  CHECK(scene.pass().empty());
  CHECK(scene.waiting("whole-node").reason.message ==
        "a pod with cpu 8 is too large for the 1 node that suits it");
  scene.drop_pod("other");
  CHECK(scene.pass() == Strings{"sweep"});
}

TEST_CASE("the groups of one workload share the nodes", "[nodes]") {
  Scene scene(node_queue());
  scene.put_node("a", "{cpu: 8}");
  scene.put_pod("other", "{cpu: 1}", "a");
  Value object = scene.job_object({.name = "launcher-and-workers"});
  object.put("apiVersion", "kubeflow.org/v2beta1");
  object.put("kind", "MPIJob");
  object.put(
      "spec",
      test::yaml(
          "{mpiReplicaSpecs: {Launcher: {template: {spec: {containers: [{resources: {requests: {cpu: "
          "2}}}]}}}, "
          "Worker: {replicas: 2, template: {spec: {containers: [{resources: {requests: {cpu: 3}}}]}}}}}"));
  scene.hold_object(object);
  CHECK(scene.pass().empty());
  scene.drop_pod("other");
  CHECK(scene.pass().size() == 1);
}

TEST_CASE("released pods count against the room until they are bound, but not for ever", "[nodes]") {
  Scene scene(node_queue());
  scene.put_node("a", "{cpu: 8}");
  scene.hold({.name = "first", .requests = "{cpu: 6}"});
  scene.hold({.name = "second", .requests = "{cpu: 6}"});
  CHECK(scene.pass() == Strings{"first"});
  CHECK(scene.pass().empty());
  scene.put_pod("first", "{cpu: 6}", "");
  scene.wait(29);
  CHECK(scene.pass().empty());
  CHECK(Scene::offset(scene.plan.wake_at) == 30);

  SECTION("one that stays unbound") { scene.wait(1); }
  SECTION("one that has run, though its Job is not yet marked finished") {
    scene.put_pod("first", "{cpu: 6}", "a");
    CHECK(scene.pass().empty());
    scene.drop_pod("first");
  }
  CHECK(scene.pass() == Strings{"second"});
}

// Node a is free at 300 s and b at 100 s, and a pod that needs nearly all of one is overdue.
void crowd(Scene& scene) {
  scene.put_node("a", "{cpu: 8}");
  scene.put_node("b", "{cpu: 8}");
  scene.run({.name = "on-a", .requests = "{cpu: 8}", .wall_time = 300}, "a");
  scene.run({.name = "on-b", .requests = "{cpu: 4}", .wall_time = 100}, "b");
  scene.hold({.name = "large", .requests = "{cpu: 7}", .wall_time = 1000});
  scene.wait(20);
  REQUIRE(scene.pass().empty());
}

Strings avoided_by(Scene& scene, const std::string& name, std::string_view requests = "{cpu: 1}") {
  return scene.nodes_avoided_by(name, requests);
}

TEST_CASE("the node that is free soonest is kept, and backfilled", "[nodes]") {
  Scene scene(node_queue());
  crowd(scene);
  CHECK(scene.reserved_nodes() == Strings{"b"});
  CHECK(scene.estimate("large") == 100);

  scene.hold({.name = "beside"});
  scene.hold({.name = "too-long", .wall_time = 81});
  scene.hold({.name = "in-time", .wall_time = 80});
  CHECK(scene.pass() == Strings{"beside", "in-time"});
  scene.wait(1);
  CHECK(scene.pass().empty());
  CHECK(avoided_by(scene, "beside").empty());
  CHECK(avoided_by(scene, "in-time").empty());
  CHECK(avoided_by(scene, "stranger") == Strings{"b"});
}

TEST_CASE("what a kept node can spare is not given away twice while pods are unbound", "[nodes]") {
  Scene scene(node_queue());
  scene.put_node("a", "{cpu: 8}");
  scene.put_node("b", "{cpu: 8}");
  scene.run({.name = "on-a", .requests = "{cpu: 7}", .wall_time = 300}, "a");
  scene.run({.name = "on-b", .requests = "{cpu: 4}", .wall_time = 100}, "b");
  scene.hold({.name = "large", .requests = "{cpu: 6}"});
  scene.wait(20);
  // The plan has one pod of the pair on each node, but kube-scheduler may put both on the kept node.
  scene.hold({.name = "pair", .pods = 2});
  scene.hold({.name = "single"});
  CHECK(scene.pass() == Strings{"pair"});
  CHECK(scene.pass().empty());
}

TEST_CASE("a node stays kept until its holder's pod is bound", "[nodes]") {
  Scene scene(node_queue());
  crowd(scene);
  scene.finish("on-b");
  CHECK(scene.pass() == Strings{"large"});
  scene.pass();
  CHECK(avoided_by(scene, "stranger") == Strings{"b"});
  CHECK(avoided_by(scene, "large").empty());
  scene.put_pod("large", "{cpu: 7}", "b");
  scene.pass();
  CHECK(scene.reserved_nodes().empty());
}

TEST_CASE("a pod that could run nowhere else is not steered", "[nodes]") {
  Scene scene(node_queue());
  crowd(scene);
  scene.put_node("b", "{cpu: 8, example.com/fpga: 1}");
  CHECK(avoided_by(scene, "stranger", "{example.com/fpga: 1}").empty());
}

TEST_CASE("a kept node is replaced only if it goes, or another is clearly better", "[nodes]") {
  Scene scene(node_queue());
  crowd(scene);
  Strings expected{"a"};
  SECTION("deleted") { scene.engine.forget(test::yaml("{kind: Node, metadata: {name: b}}")); }
  SECTION("cordoned") { scene.put_node("b", "{cpu: 8}", "{}", ", spec: {unschedulable: true}"); }
  SECTION("another is a little sooner") {
    scene.finish("on-a");
    scene.run({.name = "brief", .requests = "{cpu: 8}", .wall_time = 50}, "a");
    expected = {"b"};
  }
  SECTION("another is much sooner") {
    scene.finish("on-a");
    scene.run({.name = "brief", .requests = "{cpu: 8}", .wall_time = 5}, "a");
  }
  scene.pass();
  CHECK(scene.reserved_nodes() == expected);
}

TEST_CASE("with no known ends, the node that lacks least is kept, unless a service is in the way",
          "[nodes]") {
  Scene scene(node_queue());
  for (const std::string name : {"a", "b", "c"}) {
    scene.put_node(name, "{cpu: 8}");
  }
  scene.put_pod("full", "{cpu: 8}", "a");
  scene.put_pod("half", "{cpu: 4}", "b");
  scene.put_pod("web", "{cpu: 1}", "c", "ReplicaSet");
  scene.hold({.name = "large", .requests = "{cpu: 8}"});
  scene.wait(20);
  scene.pass();
  CHECK(scene.reserved_nodes() == Strings{"b"});
  CHECK(scene.estimate("large") == -1);
}

TEST_CASE("each pool of nodes has one reservation", "[nodes]") {
  Scene scene(node_queue());
  for (const std::string name : {"a1", "a2", "b1"}) {
    scene.put_node(name, "{cpu: 1}", fmt::format("{{pool: {}}}", name[0]));
    scene.put_pod("on-" + name, "{cpu: 1}", name);
  }
  scene.hold({.name = "first-a", .spec = "{nodeSelector: {pool: a}}"});
  scene.hold({.name = "second-a", .spec = "{nodeSelector: {pool: a}}"});
  scene.hold({.name = "first-b", .spec = "{nodeSelector: {pool: b}}"});
  scene.wait(20);
  scene.pass();
  CHECK(scene.reserved_nodes() == Strings{"a1", "b1"});
  CHECK_FALSE(scene.waiting("second-a").reserving);
}

TEST_CASE("kept nodes stay kept while backfill fills the queue's limit", "[nodes]") {
  Scene scene(queue_document(
                  "{waitForNodes: true, reserveAfter: 10s, limits: [{max: {cpu: 8}, whenExceeded: wait}]}") +
              queue_document("{waitForNodes: true}", "other"));
  scene.put_node("a", "{cpu: 8}");
  scene.run({.name = "running", .requests = "{cpu: 4}", .wall_time = 100, .queue = "other"}, "a");
  scene.hold({.name = "large", .requests = "{cpu: 8}"});
  scene.wait(20);
  scene.hold({.name = "backfill", .wall_time = 30});
  scene.hold({.name = "too-long", .wall_time = 1000, .queue = "other"});
  REQUIRE(scene.pass() == Strings{"backfill"});
  scene.put_pod("backfill", "{cpu: 1}", "a");
  CHECK(scene.pass().empty());
  CHECK(scene.reserved_nodes() == Strings{"a"});

  // The node is free before the limit is, and the limit must still hold.
  scene.finish("running");
  scene.drop_pod("backfill");
  CHECK(scene.pass().empty());
  scene.finish("backfill");
  CHECK(scene.pass() == Strings{"large"});
}

TEST_CASE("a released pod whose room went to others gets a node kept", "[nodes]") {
  Scene scene(node_queue());
  scene.put_node("a", "{cpu: 8}");
  scene.hold({.name = "large", .requests = "{cpu: 8}"});
  REQUIRE(scene.pass() == Strings{"large"});
  scene.put_pod("intruder", "{cpu: 1}", "a");
  scene.put_pod("large", "{cpu: 8}", "");
  scene.wait(20);
  scene.hold({.name = "small"});
  CHECK(scene.pass().empty());
  scene.wait(3600);
  CHECK(scene.pass().empty());
  CHECK(scene.reserved_nodes() == Strings{"a"});
}

TEST_CASE("estimates for nodes follow the wall times down the line", "[nodes]") {
  Scene scene(node_queue());
  crowd(scene);
  scene.hold({.name = "second", .requests = "{cpu: 8}", .wall_time = 50});
  scene.hold({.name = "third", .requests = "{cpu: 8}"});
  scene.pass();
  CHECK(scene.estimate("second") == 300);
  CHECK(scene.estimate("third") == 350);
}

TEST_CASE("a submission that finds no room is told so", "[nodes]") {
  Scene scene(node_queue());
  crowd(scene);
  CHECK(scene.preview({.requests = "{cpu: 1}"}).verdict == Verdict::allow);
  CHECK(scene.preview({.requests = "{cpu: 2}", .wall_time = 60}).verdict == Verdict::allow);
  const Decision behind = scene.preview({.requests = "{cpu: 2}"});
  CHECK(behind.verdict == Verdict::hold);
  CHECK(behind.findings.at(0).message.ends_with("some room is kept for a workload that is ahead in line"));
  CHECK(scene.preview({.requests = "{cpu: 9}"})
            .findings.at(0)
            .message.ends_with("too large for the 2 nodes that suit it"));
}

TEST_CASE("a list replaces what was known of its kind", "[nodes]") {
  Scene scene(node_queue());
  crowd(scene);
  scene.engine.begin_list(pod_kind().api);
  scene.put_pod("on-a", "{cpu: 8}", "a");
  scene.engine.end_list(pod_kind().api);
  scene.wait(30);
  CHECK(scene.pass() == Strings{"large"});
  scene.engine.begin_list({.kind = "Node"});
  scene.engine.end_list({.kind = "Node"});
  scene.hold({.name = "small"});
  scene.pass();
  CHECK(scene.waiting("small").reason.message.starts_with("no ready, uncordoned node"));
}

}  // namespace
}  // namespace queuegate::schedule
