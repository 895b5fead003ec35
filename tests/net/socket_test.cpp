#include "queuegate/net/socket.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

namespace queuegate::net {

TEST_CASE("an address is a host and a port", "[socket]") {
  CHECK(Address::parse("10.0.0.1:8443") == Address{"10.0.0.1", 8443});
  CHECK(Address::parse("localhost:0") == Address{"localhost", 0});
  CHECK(Address::parse(":65535") == Address{"0.0.0.0", 65535});
  CHECK(Address::parse("[fd00::1]:443") == Address{"fd00::1", 443});
  CHECK(Address::parse("fd00::1:443") == Address{"fd00::1", 443});
  CHECK(Address{"fd00::1", 443}.str() == "[fd00::1]:443");
  CHECK(Address{"::", 443}.is_wildcard());
  CHECK_FALSE(Address{"127.0.0.1", 443}.is_wildcard());
}

TEST_CASE("anything else is no address", "[socket]") {
  const std::string text =
      GENERATE("", "8443", "host", "host:", "host:65536", "host:-1", "https://host:443", "[::1]");
  CAPTURE(text);
  CHECK_FALSE(Address::parse(text));
}

TEST_CASE("a port in use is never shared", "[socket]") {
  const Descriptor first = listen_on({.host = "127.0.0.1"});
  const Address taken{.host = "127.0.0.1", .port = bound_port(first)};
  CHECK_THROWS_WITH(listen_on(taken), Catch::Matchers::StartsWith("cannot listen on " + taken.str()));
}

TEST_CASE("the own host is the one on the route to the peer", "[socket]") {
  const Descriptor peer = listen_on({.host = "127.0.0.1"});
  CHECK(own_host_towards({.host = "127.0.0.1", .port = bound_port(peer)}) == "127.0.0.1");
}

}  // namespace queuegate::net
