#include <atomic>
#include <catch2/catch_test_macros.hpp>

#include "queuegate/base/runtime/wakeup.hpp"
#include "small_site.hpp"

namespace queuegate::controller {
namespace {

constexpr const char* own_lease = "/apis/coordination.k8s.io/v1/namespaces/own/leases/queuegate";

std::unique_ptr<Replica> follow_leader(SmallSite& site) {
  auto follower = site.make("b:1");
  follower->start();
  REQUIRE(test::eventually([&] { return follower->leader().who == Leader::Who::other; }));
  return follower;
}

void give_lease_to(test::FakeApi& api, const char* address) {
  Value lease = test::yaml(
      R"({metadata: {name: queuegate, namespace: own}, spec: {renewTime: "2027-01-15T08:00:00.000000Z"}})");
  lease.set("/spec/holderIdentity", address);
  api.store({.group = "coordination.k8s.io", .version = "v1", .resource = "leases"}, lease);
}

}  // namespace

TEST_CASE_METHOD(SmallSite,
                 "a follower keeps a ledger but does not grant, and is ready once its leader renews",
                 "[leadership]") {
  const auto leader = serve();
  const auto follower = follow_leader(*this);
  CHECK(follower->leader().address == "a:1");
  CHECK_FALSE(follower->ready());
  CHECK(ask(*follower, 1) == Verdict::retry);
  clock.advance(Seconds{1});
  CHECK(test::eventually([&] { return follower->ready(); }));
  api.store(job_kind().api, stored_job("seen", 1));
  CHECK(test::eventually([&] { return follower->engine().ledger().counts().objects == 1; }));
  CHECK(ask(*follower, 1) == Verdict::retry);
}

TEST_CASE_METHOD(SmallSite, "a clean stop waits for its pending charges, and then no time need pass",
                 "[leadership]") {
  const auto leader = serve();
  const auto follower = follow_leader(*this);
  REQUIRE(ask(*leader, 3, false) == Verdict::allow);
  const std::jthread leaving([&] { leader->hand_over(); });
  CHECK(test::eventually([&] { return ask(*leader, 1) == Verdict::retry; }));
  CHECK(api.get(own_lease).json()["spec"]["holderIdentity"].text() == "a:1");

  api.store(job_kind().api, stored_job("new", 3));
  CHECK(test::eventually(
      [&] { return follower->engine().can_grant() && follower->engine().ledger().counts().objects == 1; }));
  CHECK(test::eventually([&] { return leader->leader().address == "b:1"; }));
}

TEST_CASE_METHOD(SmallSite, "a clean stop does not wait for a create that failed a while ago",
                 "[leadership]") {
  const auto leader = serve();
  REQUIRE(ask(*leader, 3, false) == Verdict::allow);
  clock.advance(leader->options().timers.handover);
  leader->hand_over();
  CHECK(api.get(own_lease).json()["spec"]["holderIdentity"].text().empty());
}

TEST_CASE_METHOD(SmallSite, "after a crash the new leader does not grant before the handover is over",
                 "[leadership]") {
  give_lease_to(api, "a:1");
  const auto replica = make();
  replica->start();
  REQUIRE(test::eventually([&] { return replica->leader().who == Leader::Who::self; }));
  clock.advance(Seconds{4});
  REQUIRE(test::eventually([&] { return api.count("PUT /apis/coordination") >= 2; }));
  CHECK(ask(*replica, 1) == Verdict::retry);
  CHECK_FALSE(replica->ready());

  api.store(job_kind().api, stored_job("straggler", 3));
  clock.advance(Seconds{1});
  CHECK(comes_to_have_room_for(*replica, 1));
}

TEST_CASE_METHOD(SmallSite, "a leader that loses the Lease ends its loop and keeps its ledger",
                 "[leadership]") {
  std::atomic<int> running = 0;
  api.store(job_kind().api, stored_job("old", 1));
  const auto replica = make();
  replica->while_leading([&](const std::stop_token& stop) {
    ++running;
    sleep_for(Seconds{3600}, stop);
    --running;
  });
  replica->start();
  REQUIRE(test::eventually([&] { return running == 1; }));

  give_lease_to(api, "b:1");
  clock.advance(Seconds{3});
  CHECK(ask(*replica, 1) == Verdict::retry);
  CHECK(test::eventually([&] { return running == 0; }));
  CHECK(replica->leader().address == "b:1");
  CHECK(replica->engine().ledger().counts().objects == 1);
}

TEST_CASE_METHOD(SmallSite, "a leader that cannot reach the Lease stops leading, and then stops being ready",
                 "[leadership]") {
  const auto replica = serve();
  api.intercept(refuse_paths("/leases", 503));
  clock.advance(Seconds{3});
  CHECK(replica->leader().who == Leader::Who::nobody);
  CHECK(replica->ready());
  clock.advance(Seconds{1});
  CHECK_FALSE(replica->ready());
  api.intercept({});
  CHECK(test::eventually([&] { return replica->ready() && ask(*replica, 1) == Verdict::allow; }));
}

TEST_CASE_METHOD(SmallSite, "a replica that has not listed the workloads leaves a free Lease to others",
                 "[leadership]") {
  api.intercept(refuse_paths("/jobs?", 500));
  const auto replica = make();
  replica->start();
  REQUIRE(test::eventually([&] { return api.count("GET /apis/batch/v1/jobs?") >= 4; }));
  CHECK_FALSE(api.get(own_lease).ok());
  api.intercept({});
  CHECK(comes_to_have_room_for(*replica, 4));
}

TEST_CASE_METHOD(SmallSite, "a new leader counts a kind that was installed since it last looked",
                 "[leadership]") {
  const ApiResource job_sets{"jobset.x-k8s.io", "v1alpha2", "JobSet", "jobsets"};
  discovery_interval = std::chrono::hours{1};
  const auto leader = serve();
  const auto follower = follow_leader(*this);
  REQUIRE(test::eventually([&] { return follower->informed(); }));
  api.serve({job_sets});
  leader->hand_over();
  REQUIRE(test::eventually([&] { return follower->engine().can_grant(); }));
  CHECK(api.count("GET /apis/jobset.x-k8s.io/v1alpha2/jobsets?limit") > 0);
}

TEST_CASE_METHOD(SmallSite, "a follower with no policy gives the Lease back if the last leader had queues",
                 "[leadership]") {
  give_lease_to(api, "a:1");
  Replica follower({.ns = "own", .advertise = "b:1"}, api, clock);
  follower.start();
  REQUIRE(test::eventually([&] { return follower.informed() && follower.leader().address == "a:1"; }));

  Value queues = test::yaml("{metadata: {name: queuegate-queues, namespace: own}, data: {version: '1'}}");
  queues.set("/data/queues", all_queues(*make()->engine().policy()).front()->definition);
  api.store({.version = "v1", .resource = "configmaps"}, queues);
  CHECK(test::eventually([&] {
    clock.advance(std::chrono::milliseconds{100});
    return follower.stats().terms == 1 && api.get(own_lease).json()["spec"]["holderIdentity"].text().empty();
  }));
  CHECK_FALSE(follower.engine().can_grant());
  CHECK_FALSE(follower.informed());
  CHECK_FALSE(follower.ready());
}

TEST_CASE_METHOD(SmallSite, "a replica that starts while one of its files is empty waits for that file",
                 "[leadership]") {
  const std::string more = queue_document("more", "{}");
  folder.write("more.yaml", more);
  auto replica = serve();
  REQUIRE(
      test::eventually([&] { return api.get("/api/v1/namespaces/own/configmaps/queuegate-queues").ok(); }));
  replica.reset();

  folder.write("more.yaml", "");
  replica = make();
  replica->start();
  REQUIRE(test::eventually([&] { return replica->stats().policy_broken; }));
  CHECK_FALSE(replica->informed());
  folder.write("more.yaml", more);
  CHECK(comes_to_have_room_for(*replica, 4));
}

}  // namespace queuegate::controller
