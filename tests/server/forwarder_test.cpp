#include "queuegate/server/forwarder.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/loopback.hpp"

namespace queuegate::server {
namespace {

// Passes every request on, and answers "alone" if that fails.
class Follower {
 public:
  explicit Follower(net::Tls& tls, std::chrono::milliseconds timeout = net::test_patience)
      : tls_(tls), forwarder_(tls, timeout), listener_({.address = net::any_port(), .tls = &tls}) {}

  void follow(const net::Address& leader) {
    listener_.start([this, leader](net::Request& request) {
      const auto reply = forwarder_.forward(leader.str(), request);
      return net::Response{.body = reply ? reply->body : "alone"};
    });
  }
  std::string ask(const net::Headers& headers = {}) {
    const net::Call call{
        .method = "POST", .target = "/validate?timeout=10s", .headers = headers, .body = "review"};
    return net::TestClient(listener_, &tls_).try_call(call).value_or(net::Reply{}).body;
  }
  [[nodiscard]] const net::Address& address() const { return listener_.address(); }

 private:
  net::Tls& tls_;
  Forwarder forwarder_;
  net::Listener listener_;
};

}  // namespace

TEST_CASE("the leader gets the target, the body and the token, over one connection", "[forwarder]") {
  const auto tls = net::tls_with(net::identity_from(net::new_authority()));
  net::Listener leader({.address = net::any_port(), .tls = tls.get()});
  leader.start([](net::Request& request) {
    return net::Response{
        .body = join({std::string(request.target()), request.body(), request.header("Authorization")}, "|")};
  });
  Follower follower(*tls);
  follower.follow(leader.address());
  CHECK(follower.ask({{"Authorization", "Bearer t"}}) == "/validate?timeout=10s|review|Bearer t");
  CHECK(follower.ask() == "/validate?timeout=10s|review|");
  CHECK(net::eventually([&] { return leader.open_connections() == 1; }));
}

TEST_CASE("a connection that the leader has closed is replaced", "[forwarder]") {
  const auto tls = net::tls_with(net::identity_from(net::new_authority()));
  std::optional<net::Listener> leader(std::in_place,
                                      net::ListenerOptions{.address = net::any_port(), .tls = tls.get()});
  const net::Address address = leader->address();
  leader->start(net::echo);
  Follower follower(*tls);
  follower.follow(address);
  REQUIRE(follower.ask() == "review");

  leader.emplace(net::ListenerOptions{.address = address, .tls = tls.get()});
  leader->start(net::echo);
  CHECK(follower.ask() == "review");
  leader->stop();
  CHECK(follower.ask() == "alone");
}

TEST_CASE("nothing is sent to a leader with another certificate", "[forwarder]") {
  const auto own = net::tls_with(net::identity_from(net::new_authority()));
  const auto foreign = net::tls_with(net::identity_from(net::new_authority()));
  std::atomic<bool> reached = false;
  net::Listener leader({.address = net::any_port(), .tls = foreign.get()});
  leader.start([&](net::Request& request) {
    reached = true;
    return net::echo(request);
  });
  Follower follower(*own);
  follower.follow(leader.address());
  CHECK(follower.ask() == "alone");
  CHECK_FALSE(reached);
}

TEST_CASE("two replicas that each take the other for the leader do not loop", "[forwarder]") {
  const auto tls = net::tls_with(net::identity_from(net::new_authority()));
  Follower first(*tls);
  Follower second(*tls);
  first.follow(second.address());
  second.follow(first.address());
  CHECK(first.ask() == "alone");
}

TEST_CASE("a frozen leader is given up on", "[forwarder]") {
  const auto tls = net::tls_with(net::identity_from(net::new_authority()));
  const net::Listener never_started({.address = net::any_port(), .tls = tls.get()});
  Follower follower(*tls, std::chrono::milliseconds{50});
  follower.follow(never_started.address());
  CHECK(follower.ask() == "alone");
}

}  // namespace queuegate::server
