#pragma once

#include <array>
#include <catch2/catch_test_macros.hpp>
#include <memory>
#include <optional>
#include <string>
#include <thread>

#include "queuegate/net/listener.hpp"
#include "queuegate/net/tls.hpp"

// Real listeners and clients on 127.0.0.1.
namespace queuegate::net {

// Generous, because a sanitizer on a busy machine is slow. No test that passes waits this long.
inline constexpr Seconds test_patience{60};

inline Address any_port() { return {.host = "127.0.0.1"}; }

inline Validity around(Time now) {
  return {.from = now - std::chrono::days{1}, .until = now + std::chrono::days{1}};
}

inline KeyPair new_authority() { return make_authority("test CA", around(system_clock().now())); }

inline Identity identity_from(const KeyPair& authority, const std::string& host = "gate.test.svc") {
  const KeyPair issued = issue_certificate(authority, {host}, around(system_clock().now()));
  return {.chain = {issued.certificate}, .key = issued.key};
}

inline std::unique_ptr<Tls> tls_with(Identity identity, const Clock& clock = system_clock()) {
  auto tls = std::make_unique<Tls>(clock);
  tls->set_identity(std::move(identity));
  return tls;
}

inline Response echo(Request& request) { return {.body = request.body()}; }

template <typename Condition>
bool eventually(Condition condition) {
  const SteadyTime deadline = SteadyTime::clock::now() + test_patience;
  while (!condition()) {
    if (SteadyTime::clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  return true;
}

class TestClient {
 public:
  explicit TestClient(const Listener& listener, const Tls* tls = nullptr)
      : address_(listener.address()),
        connection_(connect_to(address_, SteadyTime::clock::now() + test_patience),
                    tls != nullptr ? tls->connect() : nullptr) {
    connection_.allow(test_patience);
    connection_.handshake();
  }

  std::optional<Reply> try_call(const Call& call) { return send_call(connection_, address_, call); }

  // Status 0 if no answer came.
  Reply post(std::string_view target, std::string_view body) {
    return try_call({.method = "POST", .target = target, .body = body})
        .value_or(Reply{.status = static_cast<Status>(0)});
  }

  bool write(std::string_view bytes) { return connection_.write(bytes); }

  // Until the server closes the connection.
  std::string read_to_end() {
    std::string all;
    std::array<char, 4096> part{};
    while (const std::size_t count = connection_.read(part)) {
      all.append(part.data(), count);
    }
    REQUIRE_FALSE(connection_.timed_out());
    return all;
  }

  Connection& connection() { return connection_; }

 private:
  Address address_;
  Connection connection_;
};

// How the server classifies the client.
inline Peer seen_by(Tls& server, const Tls& client) {
  std::atomic<Peer> seen = Peer::stranger;
  Listener listener({.address = any_port(), .tls = &server});
  listener.start([&](Request& request) {
    seen = request.peer();
    return Response{};
  });
  REQUIRE(TestClient(listener, &client).post("/", "").status == Status::ok);
  return seen;
}

}  // namespace queuegate::net
