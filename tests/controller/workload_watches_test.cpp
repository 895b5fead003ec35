#include <catch2/catch_test_macros.hpp>

#include "small_site.hpp"

namespace queuegate::controller {
namespace {

constexpr const char* team_jobs = "/apis/batch/v1/namespaces/team/jobs/";

ApiResource job_sets() { return {"jobset.x-k8s.io", "v1alpha2", "JobSet", "jobsets"}; }

constexpr const char* job_set_kind = "JobSet.jobset.x-k8s.io";

Value stored_job_set(int cpus) {
  Value job_set = stored_job("set", cpus);
  job_set.put("apiVersion", job_sets().api_version());
  job_set.put("kind", job_sets().kind);
  job_set.set("/spec",
              Value::object({{"replicatedJobs", Value::array({Value::object({{"template", job_set}})})}}));
  return job_set;
}

// A running workload that vanishes stays charged for as long as its pods could be on their way.
bool comes_to_have_room_after_lag(SmallSite& site, Replica& replica, int cpus) {
  return test::eventually([&] {
    site.clock.advance(std::chrono::milliseconds{50});
    return SmallSite::ask(replica, cpus) == Verdict::allow &&
           SmallSite::ask(replica, cpus + 1) == Verdict::deny;
  });
}

bool comes_to_find_unreadable(SmallSite& site, const Replica& replica, const UnreadableKind& kind) {
  return test::eventually([&] {
    site.clock.advance(std::chrono::milliseconds{50});
    return replica.stats().unreadable_kinds == std::vector{kind};
  });
}

}  // namespace

TEST_CASE_METHOD(SmallSite, "the ledger has the stored Jobs before it grants, and follows them",
                 "[watches]") {
  api.store(job_kind().api, stored_job("old", 1));
  const auto replica = serve();
  CHECK(ask(*replica, 4) == Verdict::deny);
  api.store(job_kind().api, stored_job("later", 2));
  CHECK(comes_to_have_room_for(*replica, 1));
  finish_and_remove("old");
  CHECK(comes_to_have_room_for(*replica, 2));

  Value unlabelled = stored_job("later", 2);
  unlabelled.erase("/metadata/labels");
  api.store(job_kind().api, unlabelled);
  CHECK(comes_to_have_room_after_lag(*this, *replica, 4));
}

TEST_CASE_METHOD(SmallSite, "a ledger that lost a watch grants nothing until it has listed again",
                 "[watches]") {
  api.store(job_kind().api, stored_job("gone", 1));
  const auto replica = serve();
  api.intercept(refuse_paths("/jobs?", 500));
  api.expire_watches([&] {
    api.remove(std::string(team_jobs) + "gone");
    api.store(job_kind().api, stored_job("missed", 2));
  });
  CHECK(test::eventually([&] { return replica->stats().stale; }));
  CHECK(ask(*replica, 1) == Verdict::retry);
  CHECK(replica->ready());
  api.intercept({});
  CHECK(comes_to_have_room_after_lag(*this, *replica, 2));
}

TEST_CASE_METHOD(SmallSite, "a pending charge lapses only after a GET that does not find it", "[watches]") {
  const auto replica = serve();
  REQUIRE(ask(*replica, 3, false) == Verdict::allow);
  api.intercept(refuse_paths("/jobs/new", 500));
  clock.advance(pending_charge_lifetime);
  REQUIRE(test::eventually([&] { return api.count(std::string("GET ") + team_jobs + "new") >= 2; }));
  CHECK(replica->engine().ledger().counts().pending_charges == 1);
  api.intercept({});
  CHECK(test::eventually([&] { return replica->engine().ledger().counts().pending_charges == 0; }));
}

TEST_CASE_METHOD(SmallSite, "a limit by a new label counts the Jobs that were there before it", "[watches]") {
  api.store(job_kind().api, stored_job("old", 1));
  const auto replica = serve();
  set_policy(queue_document("main", "{limits: [{per: label, label: project, max: {cpu: 3}}]}"));
  CHECK(comes_to_have_room_for(*replica, 2));
  CHECK(replica->stats().policy_reloads == 1);
}

TEST_CASE_METHOD(SmallSite, "a new LimitRange changes what stored Jobs are charged", "[watches]") {
  api.store(job_kind().api, stored_job("old", 0));
  const auto replica = serve();
  api.store({.version = "v1", .resource = "limitranges"},
            test::yaml("{kind: LimitRange, metadata: {name: a, namespace: team}, spec: {limits: [{type: "
                       "Container, default: {cpu: 3}}]}}"));
  CHECK(test::eventually([&] {
    clock.advance(std::chrono::milliseconds{20});
    return ask(*replica, 2) == Verdict::deny;
  }));
}

TEST_CASE_METHOD(SmallSite, "a custom kind is counted for as long as its CRD is there", "[watches]") {
  const auto replica = serve();
  CHECK(api.count("GET /apis/jobset") == 0);

  api.store(job_sets(), stored_job_set(3));
  api.serve({job_sets()});
  CHECK(comes_to_have_room_for(*replica, 1));
  CHECK(replica->resource_of(job_set_kind) == job_sets());

  api.intercept(refuse_paths("/readyz", 500));
  const std::size_t doubts = api.count("GET /readyz");
  api.serve({});
  REQUIRE(test::eventually([&] { return api.count("GET /readyz") > doubts + 1; }));
  CHECK(ask(*replica, 2) == Verdict::deny);
  api.intercept({});
  CHECK(comes_to_have_room_after_lag(*this, *replica, 4));
}

TEST_CASE_METHOD(SmallSite, "a custom kind that may not be read blocks nothing", "[watches]") {
  api.serve({job_sets()});
  api.intercept(refuse_paths("/jobsets", 403));
  const auto replica = serve();
  CHECK(ask(*replica, 4) == Verdict::allow);
  CHECK(replica->stats().unreadable_kinds == std::vector{UnreadableKind{job_set_kind, false}});
}

TEST_CASE_METHOD(SmallSite, "a leader that cannot read a custom kind grants nothing, but is ready to say why",
                 "[watches]") {
  api.serve({job_sets()});
  api.store(job_sets(), stored_job_set(3));
  api.intercept(refuse_paths("/jobsets", 500));
  const auto replica = make();
  replica->start();
  REQUIRE(test::eventually([&] { return api.count("GET /apis/jobset.x-k8s.io/v1alpha2/jobsets") >= 2; }));
  CHECK(replica->obstacle().empty());
  CHECK_FALSE(replica->ready());

  REQUIRE(comes_to_find_unreadable(*this, *replica, {job_set_kind, true}));
  CHECK(test::eventually([&] { return replica->ready(); }));
  CHECK(ask(*replica, 1) == Verdict::retry);
  CHECK(replica->obstacle().ends_with("--tolerate-unreadable=JobSet.jobset.x-k8s.io"));

  SECTION("until it can") {
    api.intercept({});
    CHECK(comes_to_have_room_for(*replica, 1));
    CHECK(replica->obstacle().empty());
  }
  SECTION("and blames no kind once it cannot read the Jobs either") {
    api.intercept(refuse_paths("/job", 500));
    api.expire_watches();
    CHECK(test::eventually([&] { return replica->obstacle().empty(); }));
  }
}

TEST_CASE_METHOD(SmallSite,
                 "a tolerated kind keeps its last charges, and holds up no other kind's pending charges",
                 "[watches]") {
  tolerated_kinds = {"*.x-k8s.io"};
  api.serve({job_sets()});
  api.store(job_sets(), stored_job_set(1));
  const auto replica = serve();
  for (const char* name : {"a", "b", "c"}) {
    REQUIRE(ask(*replica, 0, false, name) == Verdict::allow);
    Value job_set = stored_job_set(0);
    job_set.set("/metadata/name", name);
    job_set.set("/metadata/uid", std::string("set-") + name);
    const Value mutated = replica->engine().mutate({.object = job_set, .ns = "team", .user = "alice"}).object;
    REQUIRE(
        replica->engine().validate({.object = mutated, .ns = "team", .user = "alice"}, false).is_allowed());
  }
  api.intercept(refuse_paths("/jobsets", 500));
  api.expire_watches();
  REQUIRE(comes_to_find_unreadable(*this, *replica, {job_set_kind, false}));
  CHECK(comes_to_have_room_for(*replica, 3));
  clock.advance(pending_charge_lifetime);
  CHECK(test::eventually([&] { return replica->engine().ledger().counts().pending_charges == 3; }));
}

TEST_CASE_METHOD(SmallSite, "a queue that left the policy drains across a restart, until it is empty",
                 "[drain]") {
  const auto state_of_main = [](Replica& replica) -> std::string {
    const PolicyPtr policy = replica.engine().policy();
    const auto queue = policy->find_queue("main", {.ns = "team", .user = "alice"});
    if (!queue) {
      return "gone";
    }
    return queue->spec->draining ? "draining" : "live";
  };
  api.store(job_kind().api, stored_job("last", 1));
  auto replica = serve();
  REQUIRE(
      test::eventually([&] { return api.get("/api/v1/namespaces/own/configmaps/queuegate-queues").ok(); }));
  replica.reset();

  set_policy(queue_document("other", "{}"));
  replica = serve();
  CHECK(state_of_main(*replica) == "draining");
  api.remove(std::string(team_jobs) + "last");
  CHECK(test::eventually([&] {
    clock.advance(std::chrono::milliseconds{20});
    return state_of_main(*replica) == "gone";
  }));
}

}  // namespace queuegate::controller
