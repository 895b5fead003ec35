#include "queuegate/status/why.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/yaml.hpp"

namespace queuegate::status {
namespace {

TEST_CASE("why explains a Job that queuegate does not hold", "[why]") {
  Evidence evidence{
      .kind = &job_kind(),
      .object = test::yaml("{metadata: {name: train, labels: {kueue.x-k8s.io/queue-name: gpu}}}")};
  std::string expected;
  SECTION("finished") {
    evidence.object.set(
        "/status", test::yaml("{conditions: [{type: Failed, status: 'True', reason: DeadlineExceeded}]}"));
    expected = "has finished\n  Failed: DeadlineExceeded\n";
  }
  SECTION("suspended by its owner") {
    evidence.object.set("/spec/suspend", true);
    expected = "is suspended, and not by queuegate\n  set spec.suspend to false to resume it\n";
  }
  SECTION("preempted by Kueue, for a workload that goes unnamed") {
    evidence.kueue_workload = test::yaml(
        "{status: {conditions: [{type: Evicted, status: 'True', reason: Preempted, message: Preempted for "
        "theirs},"
        " {type: QuotaReserved, status: 'False', message: Preempted for theirs}]}}");
    expected = "is held by Kueue in queue gpu\n  it was evicted: Preempted\n";
  }
  SECTION("refused its pods") {
    evidence.events = {test::yaml("{reason: FailedCreate, message: exceeded quota}")};
    expected = "is free to start, but has no running pod\n  its pods cannot be created: exceeded quota\n";
  }
  SECTION("between a pod whose init container failed and the next") {
    evidence.pods = {
        test::yaml("{status: {phase: Failed, containerStatuses: [{name: main, state: {waiting: {reason: "
                   "PodInitializing}}}]}}")};
    expected = "is free to start, but has no running pod\n  its controller has no pod for it at the moment\n";
  }
  SECTION("with pods that cannot pull their image") {
    const Value stuck = test::yaml(
        "{status: {phase: Pending, containerStatuses: [{name: main, state: {waiting: {reason: "
        "ErrImagePull}}}]}}");
    evidence.pods = {stuck, test::yaml("{status: {phase: Running}}"), stuck};
    expected =
        "is running in part\n  1 pod is running\n  2 pods are waiting for container main: ErrImagePull\n";
  }
  CHECK(explain(evidence, Time()) == "Job train " + expected);
}

TEST_CASE("why says the age of what it knows about a held Job", "[why]") {
  Evidence evidence{.kind = &job_kind(), .object = test::yaml(R"({spec: {suspend: true}, metadata: {
    name: train, uid: u, labels: {kueue.x-k8s.io/queue-name: gpu},
    annotations: {queuegate.io/held: "1970-01-01T00:00:00Z"}}})")};
  const std::string details = "reason: full\n  place in line: 3\n  estimated start: unknown\n  ";
  std::string expected;
  SECTION("from a status") {
    evidence.queue = test::yaml("{asOf: '1970-01-01T00:00:40Z', line: [{uid: u, place: 3, message: full}]}");
    expected = details + "as of 1970-01-01T00:00:40Z (20s ago)";
  }
  SECTION("from a status that an earlier version wrote") {
    evidence.queue = test::yaml("{line: [{uid: u, place: 3, message: full}]}");
    expected = details + "as of an unknown time";
  }
  SECTION("from an Event") {
    evidence.events = {test::yaml("{reason: Held, message: full, lastTimestamp: '1970-01-01T00:00:10Z'}")};
    expected = "as of 1970-01-01T00:00:10Z (50s ago): full";
  }
  CHECK(explain(evidence, Time(Seconds{60})) ==
        "Job train is waiting in queue gpu (for 1m now)\n  " + expected + "\n");
}

}  // namespace
}  // namespace queuegate::status
