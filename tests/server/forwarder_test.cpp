#include "queuegate/server/forwarder.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/loopback.hpp"

namespace queuegate::server {
namespace {

// Passes every request on, and answers "alone" if that fails.
class Follower {
 public:
  explicit Follower(Tls& tls, std::chrono::milliseconds patience = test_patience)
      : tls_(tls), forwarder_(tls, patience), listener_({.address = any_port(), .tls = &tls}) {}

  void follow(const Address& leader) {
    listener_.start([this, leader](Request& request) {
      const auto reply = forwarder_.forward(leader.str(), request);
      return Response{.body = reply ? reply->body : "alone"};
    });
  }
  std::string ask(const Headers& headers = {}) {
    const Call call{
        .method = "POST", .target = "/validate?timeout=10s", .headers = headers, .body = "review"};
    return TestClient(listener_, &tls_).try_call(call).value_or(Reply{}).body;
  }
  [[nodiscard]] const Address& address() const { return listener_.address(); }

 private:
  Tls& tls_;
  Forwarder forwarder_;
  Listener listener_;
};

}  // namespace

TEST_CASE("the leader gets the target, the body and the token, over one connection", "[forwarder]") {
  const auto tls = tls_with(identity_from(new_authority()));
  Listener leader({.address = any_port(), .tls = tls.get()});
  leader.start([](Request& request) {
    return Response{
        .body = join({std::string(request.target()), request.body(), request.header("Authorization")}, "|")};
  });
  Follower follower(*tls);
  follower.follow(leader.address());
  CHECK(follower.ask({{"Authorization", "Bearer t"}}) == "/validate?timeout=10s|review|Bearer t");
  CHECK(follower.ask() == "/validate?timeout=10s|review|");
  CHECK(eventually([&] { return leader.open_connections() == 1; }));
}

TEST_CASE("a connection that the leader has closed is replaced", "[forwarder]") {
  const auto tls = tls_with(identity_from(new_authority()));
  std::optional<Listener> leader(std::in_place, ListenerOptions{.address = any_port(), .tls = tls.get()});
  const Address address = leader->address();
  leader->start(echo);
  Follower follower(*tls);
  follower.follow(address);
  REQUIRE(follower.ask() == "review");

  leader.emplace(ListenerOptions{.address = address, .tls = tls.get()});
  leader->start(echo);
  CHECK(follower.ask() == "review");
  leader->stop();
  CHECK(follower.ask() == "alone");
}

TEST_CASE("nothing is sent to a leader with another certificate", "[forwarder]") {
  const auto own = tls_with(identity_from(new_authority()));
  const auto foreign = tls_with(identity_from(new_authority()));
  std::atomic<bool> reached = false;
  Listener leader({.address = any_port(), .tls = foreign.get()});
  leader.start([&](Request& request) {
    reached = true;
    return echo(request);
  });
  Follower follower(*own);
  follower.follow(leader.address());
  CHECK(follower.ask() == "alone");
  CHECK_FALSE(reached);
}

TEST_CASE("two replicas that each take the other for the leader do not loop", "[forwarder]") {
  const auto tls = tls_with(identity_from(new_authority()));
  Follower first(*tls);
  Follower second(*tls);
  first.follow(second.address());
  second.follow(first.address());
  CHECK(first.ask() == "alone");
}

TEST_CASE("a frozen leader is given up on", "[forwarder]") {
  const auto tls = tls_with(identity_from(new_authority()));
  const Listener never_started({.address = any_port(), .tls = tls.get()});
  Follower follower(*tls, std::chrono::milliseconds{50});
  follower.follow(never_started.address());
  CHECK(follower.ask() == "alone");
}

}  // namespace queuegate::server
