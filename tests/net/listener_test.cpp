#include "queuegate/net/listener.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <latch>
#include <list>

#include "support/loopback.hpp"

namespace queuegate::net {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;
using std::chrono::milliseconds;

TEST_CASE("one connection serves any number of requests, small and large", "[listener]") {
  const auto tls = GENERATE(true, false) ? tls_with(identity_from(new_authority())) : nullptr;
  Listener listener({.address = any_port(), .tls = tls.get(), .limits = {.transfer = test_patience}});
  listener.start(echo);
  TestClient client(listener, tls.get());
  for (int index = 0; index < 150; ++index) {
    REQUIRE(client.post("/", std::to_string(index)).body == std::to_string(index));
  }
  const std::string largest(16 * mebibyte, 'x');
  CHECK((client.post("/", largest).body == largest));
  CHECK(client.post("/", "").status == Status::ok);
}

TEST_CASE("a handler sees the path, the query, the headers and the bytes as they were sent", "[listener]") {
  Listener listener({.address = any_port()});
  listener.start([](Request& request) {
    return Response{.body = join({std::string(request.path()), request.parameter("file"),
                                  request.header("x-who"), request.body()},
                                 "|")};
  });
  const std::string type = GENERATE("application/x-www-form-urlencoded", "multipart/form-data; boundary=b");
  TestClient client(listener);
  client.write("POST /v1/check?file=a%20b%26.yaml HTTP/1.1\r\nX-Who: me\r\nContent-Type: " + type +
               "\r\nContent-Encoding: zstd\r\nRange: bytes=0-1\r\n"
               "Transfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
               "2\r\na=\r\n1\r\nb\r\n0\r\n\r\n");
  CHECK_THAT(client.read_to_end(), StartsWith("HTTP/1.1 200") && EndsWith("\r\n/v1/check|a b&.yaml|me|a=b"));
}

TEST_CASE("a POST reaches the handler on any path, and has a body on a path of one or two segments",
          "[listener]") {
  Listener listener({.address = any_port()});
  listener.start([](Request& request) {
    return Response{.body = request.path().ends_with("unread") ? "answered" : request.body()};
  });
  for (const char* path : {"/", "//", "/a", "/a/", "/a/b", "/a%0Ab/c"}) {
    CAPTURE(path);
    CHECK(TestClient(listener).post(path, "bytes").body == "bytes");
  }
  CHECK(TestClient(listener).post("/a/b/unread", "bytes").body == "answered");
  CHECK(TestClient(listener).post("/a/b/c", "bytes").status == Status::not_found);
}

TEST_CASE("a body past the limit is refused", "[listener]") {
  Listener listener({.address = any_port(), .limits = {.body = mebibyte}});
  listener.start(echo);
  TestClient client(listener);
  SECTION("before any of it is sent") {
    client.write("POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 1048577\r\n\r\n");
  }
  SECTION("though the client sends it all first") {
    client.write("POST / HTTP/1.1\r\nContent-Length: 8388608\r\n\r\n" + std::string(8 * mebibyte, 'x'));
  }
  SECTION("when it comes in chunks") {
    client.write("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n100001\r\n" +
                 std::string(mebibyte + 1, 'x') + "\r\n");
  }
  CHECK_THAT(client.read_to_end(), StartsWith("HTTP/1.1 413") && ContainsSubstring("the limit of 1 MiB"));
  CHECK(TestClient(listener).post("/", "next").body == "next");
}

TEST_CASE("large bodies share a bound on memory, which small ones do not feel", "[listener]") {
  std::latch holding(1);
  std::latch release(1);
  Listener listener({.address = any_port(), .limits = {.all_bodies = mebibyte}});
  listener.start([&](Request& request) {
    request.body();
    if (request.path() == "/hold") {
      holding.count_down();
      release.wait();
    }
    return Response{.body = "read"};
  });
  const std::string large(mebibyte, 'x');
  std::jthread holder([&] { TestClient(listener).post("/hold", large); });
  holding.wait();
  CHECK(TestClient(listener).post("/", large).status == Status::too_many_requests);
  CHECK(TestClient(listener).post("/", "small").status == Status::ok);
  release.count_down();
  holder.join();
  CHECK(TestClient(listener).post("/", large).status == Status::ok);
}

TEST_CASE("a request has one deadline, however steadily it trickles", "[listener]") {
  Listener listener({.address = any_port(), .limits = {.transfer = milliseconds{300}}});
  listener.start(echo);
  TestClient client(listener);
  client.write(GENERATE("POST / HTTP/1.1\r\nX-Slow: ", "POST / HTTP/1.1\r\nContent-Length: 1000000\r\n\r\n"));
  std::string answer;
  {
    const std::jthread trickle([socket = client.connection().descriptor()](const std::stop_token& stop) {
      while (!stop.stop_requested() && send(socket, "x", 1, MSG_NOSIGNAL) == 1) {
        std::this_thread::sleep_for(milliseconds{20});
      }
    });
    answer = client.read_to_end();
  }
  CHECK_THAT(answer, StartsWith("HTTP/1.1 408") && ContainsSubstring("did not arrive within 0.3 s"));
}

TEST_CASE("a request that stalls over TLS is told of its deadline, however long that is", "[listener]") {
  const auto tls = tls_with(identity_from(new_authority()));
  // Only a deadline of over a second lets a read block.
  const milliseconds deadline{GENERATE(200, 1300)};
  Listener listener({.address = any_port(), .tls = tls.get(), .limits = {.transfer = deadline}});
  listener.start(echo);
  TestClient client(listener, tls.get());
  client.write("POST / HTTP/1.1\r\nContent-Length: 10\r\n\r\nhalf");
  CHECK_THAT(client.read_to_end(), StartsWith("HTTP/1.1 408"));
}

TEST_CASE("a silent client is dropped", "[listener]") {
  const auto tls = tls_with(identity_from(new_authority()));
  const bool in_handshake = GENERATE(true, false);
  const HttpLimits limits =
      in_handshake ? HttpLimits{.transfer = milliseconds{50}} : HttpLimits{.idle = milliseconds{50}};
  Listener listener({.address = any_port(), .tls = tls.get(), .limits = limits});
  listener.start(echo);
  CHECK(TestClient(listener, in_handshake ? nullptr : tls.get()).read_to_end().empty());
}

TEST_CASE("200 idle connections stay usable and hold nobody up", "[listener]") {
  Listener listener({.address = any_port()});
  listener.start(echo);
  std::list<TestClient> idle;
  while (idle.size() < 200) {
    idle.emplace_back(listener);
  }
  CHECK(TestClient(listener).post("/", "new").body == "new");
  CHECK(std::ranges::all_of(idle, [](TestClient& client) { return client.post("/", "old").body == "old"; }));
  idle.clear();
  CHECK(eventually([&] { return listener.open_connections() == 0; }));
}

TEST_CASE("at the limit of connections, a silent one makes room", "[listener]") {
  Listener listener({.address = any_port(), .limits = {.connections = 1}});
  listener.start(echo);
  TestClient silent(listener);
  REQUIRE(silent.post("/", "first").body == "first");
  CHECK(eventually([&] { return TestClient(listener).post("/", "new").body == "new"; }));
  CHECK(silent.read_to_end().empty());
}

TEST_CASE("bad HTTP and failing handlers are answered, and the next request is served", "[listener]") {
  struct Row {
    std::string request;
    Status status;
    std::string message;
  };
  const Row row = GENERATE(values<Row>({
      {"nonsense\r\n\r\n", Status::bad_request, "not valid HTTP"},
      {"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n", Status::bad_request, "not valid HTTP"},
      {"GET / HTTP/1.1\r\nX: " + std::string(9000, 'x') + "\r\n\r\n", Status::bad_request, "not valid HTTP"},
      {"PUT /x HTTP/1.1\r\nContent-Length: 5\r\n\r\n", Status::method_not_allowed, "/x takes POST, not PUT"},
      {"POST /throw HTTP/1.1\r\n\r\n", Status::internal_error, "internal error"},
  }));
  std::atomic<Status> counted = Status::ok;
  Listener listener({.address = any_port(), .refused = [&](Status status) { counted = status; }});
  listener.start([](Request& request) {
    request.require_method("POST");
    return request.path() == "/throw" ? throw std::logic_error("a bug") : echo(request);
  });
  TestClient client(listener);
  client.write(row.request);
  CHECK_THAT(client.read_to_end(), StartsWith("HTTP/1.1 " + std::to_string(static_cast<int>(row.status))) &&
                                       ContainsSubstring(row.message));
  CHECK(counted == row.status);
  CHECK(TestClient(listener).post("/", "next").body == "next");
}

TEST_CASE("a body that was not read is never taken for a request", "[listener]") {
  Listener listener({.address = any_port()});
  listener.start([](Request& request) { return Response{.body = std::string(request.path())}; });
  TestClient client(listener);
  client.write("GET /outer HTTP/1.1\r\nContent-Length: 23\r\n\r\nGET /inner HTTP/1.1\r\n\r\n");
  CHECK_THAT(client.read_to_end(), EndsWith("/outer"));
}

TEST_CASE("a draining listener answers, and tells the client to hang up", "[listener]") {
  Listener listener({.address = any_port()});
  listener.start(echo);
  TestClient client(listener);
  CHECK(client.post("/", "before").connection_reusable);
  listener.begin_drain();
  const Reply reply = TestClient(listener).post("/", "during");
  CHECK(reply.body == "during");
  CHECK_FALSE(reply.connection_reusable);
}

TEST_CASE("stopping answers the request that is under way and closes the idle connections", "[listener]") {
  std::latch entered(1);
  std::latch release(1);
  Listener listener({.address = any_port()});
  listener.start([&](Request& /*request*/) {
    entered.count_down();
    release.wait();
    return Response{.body = "finished"};
  });
  TestClient idle(listener);
  TestClient busy(listener);
  busy.write("GET / HTTP/1.1\r\n\r\n");
  entered.wait();
  const std::jthread stopper([&] { listener.stop(); });
  CHECK(idle.read_to_end().empty());
  release.count_down();
  CHECK_THAT(busy.read_to_end(), ContainsSubstring("Connection: close") && EndsWith("finished"));
  busy.connection().cut();
}

}  // namespace queuegate::net
