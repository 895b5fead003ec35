#include "queuegate/kube/lease/lease.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <random>

#include "support/fake_api.hpp"

namespace queuegate::kube {
namespace {

using namespace std::chrono_literals;

constexpr Seconds test_handover{5};
constexpr const char* test_lease_path = "/apis/coordination.k8s.io/v1/namespaces/own/leases/queuegate";

struct Ballot {
  test::FakeApi api;
  ManualClock clock{Time{}};
  int processes = 0;

  Lease candidate(const std::string& address, LeaseTimers timers = {}) {
    return {api,
            clock,
            {.ns = "own",
             .address = address,
             .process = std::to_string(++processes),
             .handover = test_handover,
             .timers = timers}};
  }
  Lease holder(const std::string& address, LeaseTimers timers = {}) {
    Lease lease = candidate(address, timers);
    lease.contend(false);
    return lease;
  }
  [[nodiscard]] bool may_grant(const Lease& lease) const {
    const auto& tenure = lease.tenure();
    return tenure && tenure->serve_from <= clock.steady() && clock.steady() < tenure->grant_until;
  }
};

Tenure tenure_of(const Lease& lease) { return lease.tenure().value_or(Tenure{}); }

}  // namespace

TEST_CASE_METHOD(Ballot, "the first candidate serves at once, and keeps the Lease by renewing it",
                 "[lease]") {
  Lease first = holder("a:1");
  Lease second = holder("b:1");
  CHECK(may_grant(first));
  CHECK_FALSE(second.other_holder().value_or(LeaseHolder{}).serving);
  for (int tick = 0; tick < 20; ++tick) {
    clock.advance(1s);
    first.contend(true);
    second.contend(false);
  }
  CHECK(may_grant(first));
  CHECK_FALSE(second.tenure());
  CHECK(second.other_holder().value_or(LeaseHolder{}).address == "a:1");
  CHECK(second.other_holder().value_or(LeaseHolder{}).serving);
}

TEST_CASE_METHOD(Ballot, "after a crash the next holder waits the handover past the last possible grant",
                 "[lease]") {
  const SteadyTime crash = clock.steady();
  const Lease dead = holder("a:1");
  Lease next = holder("b:1");
  clock.advance(LeaseTimers{}.duration - 1ms);
  next.contend(false);
  CHECK_FALSE(next.tenure());
  clock.advance(1ms);
  next.contend(false);
  CHECK(tenure_of(next).serve_from == tenure_of(dead).grant_until + test_handover);
  CHECK(tenure_of(next).serve_from - crash <= 8s);
}

TEST_CASE_METHOD(Ballot,
                 "a follower with a shorter duration waits by the holder's, even if the Lease is deleted",
                 "[lease]") {
  const Lease slow = holder("a:1", {.duration = 20s});
  Lease quick = holder("b:1", {.duration = 1s});
  REQUIRE(api.remove(test_lease_path).ok());
  quick.contend(false);
  clock.advance(20s - 1ms);
  quick.contend(false);
  CHECK_FALSE(quick.tenure());
  clock.advance(1ms);
  quick.contend(false);
  CHECK(tenure_of(quick).serve_from == tenure_of(slow).grant_until + test_handover);
}

TEST_CASE_METHOD(Ballot, "a holder whose writes fail still learns of its successor", "[lease]") {
  Lease first = holder("a:1");
  Lease second = holder("b:1");
  clock.advance(10s);
  second.contend(false);
  api.intercept([](const Request& request) {
    return request.method == "PUT" ? std::optional(Response{.status = 500}) : std::nullopt;
  });
  first.contend(true);
  CHECK_FALSE(first.tenure());
  CHECK(first.other_holder().value_or(LeaseHolder{}).address == "b:1");
}

TEST_CASE_METHOD(Ballot, "a restart at the holder's address waits only for the handover", "[lease]") {
  const Lease dead = holder("a:1");
  clock.advance(100ms);
  CHECK(tenure_of(holder("a:1")).serve_from == clock.steady() + test_handover);
}

TEST_CASE_METHOD(Ballot, "two replicas with one address do not keep taking the Lease from each other",
                 "[lease]") {
  Lease first = holder("0.0.0.0:1");
  Lease second = holder("0.0.0.0:1");
  for (int tick = 0; tick < 10; ++tick) {
    clock.advance(1s);
    first.contend(true);
    second.contend(true);
  }
  CHECK(tenure_of(second).number == 1);
  CHECK_FALSE(first.tenure());
  CHECK_FALSE(first.other_holder());
}

TEST_CASE_METHOD(Ballot, "a Lease that is given up is free at once, and needs a handover only if unsettled",
                 "[lease]") {
  Lease first = holder("a:1");
  first.resign(true);
  Lease second = holder("b:1");
  CHECK(may_grant(second));
  second.resign(false);
  CHECK(tenure_of(holder("c:1")).serve_from >= clock.steady() + test_handover);
}

TEST_CASE_METHOD(Ballot, "a holder that was frozen finds its successor and grants nothing", "[lease]") {
  Lease frozen = holder("a:1");
  Lease next = holder("b:1");
  clock.advance(10s);
  next.contend(false);
  CHECK_FALSE(may_grant(frozen));
  frozen.contend(true);
  CHECK_FALSE(frozen.tenure());
  CHECK(may_grant(next));
}

TEST_CASE_METHOD(Ballot, "an outage that nobody else used does not end a tenure", "[lease]") {
  Lease lease = holder("a:1");
  api.intercept([](const Request&) { return Response{.fault = Fault::not_sent, .fault_text = "down"}; });
  clock.advance(60s);
  lease.contend(true);
  CHECK_FALSE(may_grant(lease));
  api.intercept({});
  lease.contend(true);
  CHECK(may_grant(lease));
  CHECK(tenure_of(lease).number == 1);
}

TEST_CASE_METHOD(Ballot, "a deleted Lease is made again by its holder, not by a follower", "[lease]") {
  Lease leader = holder("a:1");
  Lease follower = holder("b:1");
  REQUIRE(api.remove(test_lease_path).ok());
  clock.advance(1s);
  follower.contend(false);
  leader.contend(true);
  leader.contend(true);
  CHECK_FALSE(follower.tenure());
  CHECK(tenure_of(leader).number == 1);
  CHECK(api.get(test_lease_path).json()["spec"]["holderIdentity"].text() == "a:1");
}

TEST_CASE_METHOD(Ballot, "through freezes and lost answers, grants of two holders are a handover apart",
                 "[lease]") {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed,cert-msc51-cpp): repeatable on purpose.
  bool nested = false;
  api.intercept([&](const Request& request) -> std::optional<Response> {
    if (nested || random() % 8 != 0) {
      return std::nullopt;
    }
    nested = true;
    if (random() % 2 == 0) {
      api.send(request);
    }
    nested = false;
    return Response{.fault = Fault::broken, .fault_text = "lost"};
  });
  std::vector<Lease> leases{candidate("a:1"), candidate("b:1", {.duration = 2s}),
                            candidate("c:1", {.duration = 6s})};
  std::vector<SteadyTime> frozen_until(leases.size());
  std::optional<std::pair<std::size_t, SteadyTime>> last_grant;
  int handovers = 0;
  for (int step = 0; step < 2000; ++step) {
    clock.advance(100ms);
    const std::size_t turn = random() % leases.size();
    if (clock.steady() >= frozen_until[turn]) {
      leases[turn].contend(true);
      frozen_until[turn] = clock.steady() + (random() % 30 == 0 ? 9s : 0s);
    }
    for (std::size_t index = 0; index < leases.size(); ++index) {
      if (!may_grant(leases[index])) {
        continue;
      }
      if (last_grant && last_grant->first != index) {
        ++handovers;
        REQUIRE(clock.steady() - last_grant->second >= test_handover);
      }
      last_grant = {index, clock.steady()};
    }
  }
  CHECK(handovers > 3);
}

}  // namespace queuegate::kube
