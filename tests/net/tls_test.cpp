#include "queuegate/net/tls.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/loopback.hpp"

namespace queuegate::net {

TEST_CASE("a peer is a replica, a certified client or a stranger", "[tls]") {
  const KeyPair authority = new_authority();
  const KeyPair client_authority = new_authority();
  Identity own = identity_from(authority);
  own.authorities = {authority.certificate};
  const auto server = tls_with(own);
  server->set_client_authorities({client_authority.certificate});

  CHECK(seen_by(*server, *tls_with(own)) == Peer::replica);
  CHECK(seen_by(*server, *tls_with(identity_from(authority))) == Peer::replica);
  CHECK(seen_by(*server, *tls_with(identity_from(client_authority, "api-server"))) == Peer::client);
  CHECK(seen_by(*server, *tls_with(identity_from(authority, "other.test.svc"))) == Peer::stranger);
  CHECK(seen_by(*server, *tls_with(identity_from(new_authority()))) == Peer::stranger);
}

TEST_CASE("an expired client certificate is a stranger's", "[tls]") {
  ManualClock clock(system_clock().now());
  const KeyPair authority = new_authority();
  const auto server = tls_with(identity_from(new_authority()), clock);
  server->set_client_authorities({authority.certificate});
  const auto client = tls_with(identity_from(authority));
  CHECK(seen_by(*server, *client) == Peer::client);
  clock.advance(std::chrono::days{2});
  CHECK(seen_by(*server, *client) == Peer::stranger);
}

TEST_CASE("a replaced certificate is believed for an hour", "[tls]") {
  ManualClock clock(system_clock().now());
  const Identity earlier = identity_from(new_authority());
  const auto server = tls_with(earlier, clock);
  server->set_client_authorities({new_authority().certificate});
  server->set_identity(identity_from(new_authority()));
  clock.advance(Tls::replaced_certificate_grace);
  CHECK(seen_by(*server, *tls_with(earlier)) == Peer::replica);
  clock.advance(Seconds{1});
  CHECK(seen_by(*server, *tls_with(earlier)) == Peer::stranger);
}

TEST_CASE("a damaged certificate spoils a PEM text, or only the rest of the text", "[tls]") {
  const Certificate good = new_authority().certificate;
  const std::string pem = good.pem() + "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
  CHECK(Certificate::parse_all(pem).empty());
  CHECK(Certificate::parse_all(pem, OnDamage::keep_earlier) == Certificates{good});
}

}  // namespace queuegate::net
