#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "engine_site.hpp"

namespace queuegate::test {

TEST_CASE("what a limit counts is told to retry while the engine is not synced, or past its deadline") {
  ToyCluster cluster(main_queue("{limits: [{max: {cpu: 4}}]}") + document("Queue", "free"));
  const Admitted admitted = cluster.dry_run(cpu_job("a"));
  REQUIRE(admitted.allowed());
  SECTION("not synced") { cluster.engine.set_synced(false); }
  SECTION("past the deadline") {
    cluster.engine.grant_until(cluster.clock.steady() + Seconds{1});
    CHECK(cluster.dry_run(cpu_job("a")).allowed());
    cluster.clock.advance(Seconds{1});
  }
  CHECK(cluster.mutate(admitted.object).decision.verdict == Verdict::retry);
  CHECK(cluster.validate(admitted.object).verdict == Verdict::retry);
  CHECK(cluster.create(cpu_job("b").queue("free")).allowed());
  CHECK(cluster.create(cpu_job("c").queue("misspelt")).codes() == "queue-unknown");
  CHECK(cluster.engine.ledger().counts().pending_charges == 0);
}

TEST_CASE("an empty ledger does not let a pod out of its Job, and passes an unrelated edit") {
  const std::string policy = main_queue("{limits: [{max: {cpu: 4}}]}");
  ToyCluster leader(policy);
  const Value job = leader.create(cpu_job("a")).object;
  Value pod = pod_of(job, "a-1");
  pod.set(label_pointer("", job_uid_label), job["metadata"]["uid"]);
  pod = leader.store(pod);
  Value escaped = pod;
  escaped.erase("/metadata/labels");
  Value noted = pod;
  noted.set("/metadata/labels/note", "x");

  ToyCluster follower(policy);
  follower.engine.set_synced(false);
  CHECK(leader.validate(escaped, {}, pod).verdict == Verdict::deny);
  CHECK(follower.validate(escaped, {}, pod).verdict == Verdict::retry);
  CHECK(follower.validate(noted, {}, pod).verdict == Verdict::allow);
}

TEST_CASE("warn mode never asks for a retry") {
  ToyCluster cluster(document("Settings", "site", "{mode: warn}") +
                     main_queue("{limits: [{max: {cpu: 4}}]}"));
  cluster.engine.set_synced(false);
  CHECK(cluster.create(cpu_job("a")).decision.verdict == Verdict::allow);
}

TEST_CASE("a policy that needs more of each workload leaves the engine not synced") {
  ToyCluster cluster(main_queue());
  CHECK_FALSE(cluster.engine.set_policy(policy_from(main_queue(waiting_limit(1)))));
  CHECK(cluster.engine.can_grant());
  CHECK(cluster.engine.set_policy(
      policy_from(main_queue("{limits: [{per: label, label: a, max: {cpu: 1}}]}"))));
  CHECK_FALSE(cluster.engine.can_grant());
}

}  // namespace queuegate::test
