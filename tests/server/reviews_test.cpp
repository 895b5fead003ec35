#include "queuegate/server/webhook/reviews.hpp"

#include <catch2/catch_test_macros.hpp>
#include <vector>

#include "queuegate/policy/load/load.hpp"
#include "support/loopback.hpp"
#include "support/yaml.hpp"

namespace queuegate::server {
namespace {

constexpr int allowed = 200;
constexpr int refused = 403;
constexpr int try_again = 429;

PolicyPtr policy_of_three_jobs() {
  return load_policy(read_documents("{apiVersion: queuegate.io/v1, kind: Queue, metadata: {name: main}, "
                                    "spec: {limits: [{max: {jobs: 3}}]}}",
                                    "site.yaml"))
      .policy;
}

// Of a Job as /mutate leaves it.
std::string review_of(const std::string& name, const std::string& queue = "main") {
  const Value stamps = Value::object({{"queuegate.io/user", "alice"}, {"queuegate.io/queue", queue}});
  Value review = test::yaml(R"({apiVersion: admission.k8s.io/v1, kind: AdmissionReview, request: {
      uid: u, operation: CREATE, namespace: team, userInfo: {username: alice},
      kind: {group: batch, version: v1, kind: Job},
      object: {apiVersion: batch/v1, kind: Job, spec: {template: {spec: {containers: [{name: c, image: i}]}}}}}})");
  review.set("/request/object/metadata",
             Value::object({{"name", name},
                            {"uid", name},
                            {"namespace", "team"},
                            {"labels", Value::object({{"kueue.x-k8s.io/queue-name", queue}})},
                            {"annotations", stamps}}));
  review.set("/request/object/spec/template/metadata/annotations", stamps);
  return review.dump();
}

class ReviewServer {
 public:
  // With a leader, it is a follower whose own ledger is not ready.
  explicit ReviewServer(net::Tls& tls, const std::string& leader = {}, Senders senders = Senders::anyone)
      : tls_(tls),
        webhook_(engine,
                 {.decided = [this](const auto& /*review*/, const auto& /*decision*/) { after_decision(); }}),
        reviews_(
            webhook_, engine,
            {.other_leader = [leader] { return leader; }, .informed = [this] { return informed.load(); }},
            tls, senders, metrics_),
        listener({.address = net::any_port(), .tls = &tls}) {
    engine.set_synced(leader.empty());
    listener.start([this](net::Request& request) {
      return reviews_.answer(request.path() == "/mutate" ? Phase::mutate : Phase::validate, request);
    });
  }

  [[nodiscard]] net::Reply post(const std::string& path, const std::string& body) const {
    return net::TestClient(listener, &tls_).post(path, body);
  }

  // The code that the API server gives its client; 0 if the answer is no review.
  [[nodiscard]] std::int64_t outcome(const std::string& review, const std::string& path = "/validate") const {
    const Value answer = parse_json(post(path, review).body).value_or(Value());
    return answer.at("/response/allowed").is_true()
               ? allowed
               : answer.at("/response/status/code").integer().value_or(0);
  }

  ManualClock clock{system_clock().now()};
  Engine engine{policy_of_three_jobs(), clock};
  std::atomic<bool> informed = true;
  std::atomic<bool> freezes = false;

 private:
  void after_decision() {
    if (freezes) {
      clock.advance(Seconds{60});
    }
  }

  net::Tls& tls_;

  Metrics metrics_;
  Webhook webhook_;
  Reviews reviews_;

 public:
  net::Listener listener;
};

struct ReviewFixture {
  std::unique_ptr<net::Tls> tls = net::tls_with(net::identity_from(net::new_authority()));
  ReviewServer leader{*tls};
};

}  // namespace

TEST_CASE_METHOD(ReviewFixture, "reviews sent to both replicas at once share one limit", "[reviews]") {
  const ReviewServer follower(*tls, leader.listener.address().str());
  // httplib's client compiles a regex on each thread, and libstdc++ fills a cache for that with no lock.
  REQUIRE(follower.outcome(review_of("first"), "/mutate") == allowed);
  std::atomic<int> granted = 0;
  {
    std::vector<std::jthread> senders;
    senders.reserve(12);
    for (int index = 0; index < 12; ++index) {
      senders.emplace_back([&, index] {
        const ReviewServer& replica = index % 2 == 0 ? leader : follower;
        granted += replica.outcome(review_of("job-" + std::to_string(index))) == allowed ? 1 : 0;
      });
    }
  }
  CHECK(granted == 3);
  CHECK(leader.engine.ledger().counts().pending_charges == 3);
  CHECK(follower.engine.ledger().counts().pending_charges == 0);
}

TEST_CASE_METHOD(ReviewFixture, "a follower without its leader says to try again", "[reviews]") {
  const ReviewServer follower(*tls, leader.listener.address().str());
  CHECK(follower.outcome(review_of("a", "unknown")) == refused);
  leader.listener.stop();
  CHECK(follower.outcome(review_of("a")) == try_again);
  CHECK(follower.outcome(review_of("a"), "/mutate") == try_again);
  CHECK(follower.outcome(review_of("a", "unknown")) == refused);
}

TEST_CASE_METHOD(ReviewFixture, "a grant from before a freeze is not sent after it", "[reviews]") {
  leader.engine.grant_until(leader.clock.steady() + Seconds{10});
  CHECK(leader.outcome(review_of("a")) == allowed);
  leader.freezes = true;
  CHECK(leader.outcome(review_of("b")) == try_again);
}

TEST_CASE_METHOD(ReviewFixture, "nothing is decided on half a policy", "[reviews]") {
  leader.informed = false;
  CHECK(leader.outcome(review_of("a"), "/mutate") == try_again);
  CHECK(leader.outcome(review_of("a", "unknown")) == try_again);
}

TEST_CASE_METHOD(ReviewFixture, "a malformed review is an HTTP error, on a follower too", "[reviews]") {
  const ReviewServer follower(*tls, leader.listener.address().str());
  CHECK(leader.post("/validate", "{").status == net::Status::bad_request);
  CHECK(follower.post("/mutate", "{}").status == net::Status::bad_request);
  CHECK(follower.outcome(review_of("a")) == allowed);
}

TEST_CASE_METHOD(ReviewFixture, "where senders must be certified, a stranger reserves nothing", "[reviews]") {
  tls->set_client_authorities({net::new_authority().certificate});
  const ReviewServer guarded(*tls, {}, Senders::certified);
  const auto stranger = net::tls_with(net::identity_from(net::new_authority()));
  CHECK(net::TestClient(guarded.listener, stranger.get()).post("/validate", review_of("a")).status ==
        net::Status::forbidden);
  CHECK(guarded.engine.ledger().counts().pending_charges == 0);
  CHECK(guarded.outcome(review_of("a")) == allowed);
}

}  // namespace queuegate::server
