#include "queuegate/net/tls.hpp"

#include <openssl/ssl.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "queuegate/server/certificates/files.hpp"
#include "support/loopback.hpp"
#include "support/scratch_folder.hpp"

namespace queuegate::net {
namespace {

// What the server takes the client for.
Peer seen_by(Tls& server, const Tls& client) {
  std::atomic<Peer> seen = Peer::stranger;
  Listener listener({.address = any_port(), .tls = &server});
  listener.start([&](Request& request) {
    seen = request.peer();
    return Response{};
  });
  REQUIRE(TestClient(listener, &client).post("/", "").status == Status::ok);
  return seen;
}

Certificate shown_to(TestClient&& client) {
  return Certificate::share(SSL_get0_peer_certificate(client.connection().session()));
}

class CertificateFolder {
 public:
  [[nodiscard]] std::string path(const std::string& name) const { return folder_.path() + "/" + name; }
  void write(const std::string& name, const std::string& text) { folder_.write(name, text); }
  void write(const Identity& identity) {
    write("tls.crt", pem_of(identity.chain));
    write("tls.key", identity.key.pem());
  }

 private:
  test::ScratchFolder folder_;
};

}  // namespace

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

TEST_CASE("renewed files serve new connections and leave the open ones alone", "[tls]") {
  const Identity first = identity_from(new_authority());
  const Identity second = identity_from(new_authority());
  CertificateFolder folder;
  folder.write(first);
  Tls tls(system_clock());
  server::CertificateFiles files(folder.path("tls.crt"), folder.path("tls.key"), tls);
  Listener listener({.address = any_port(), .tls = &tls});
  listener.start(echo);
  TestClient open(listener, &tls);

  folder.write("tls.crt", pem_of(second.chain));
  files.refresh();
  CHECK(shown_to(TestClient(listener, &tls)) == first.chain.front());

  folder.write("tls.key", second.key.pem());
  files.refresh();
  CHECK(shown_to(TestClient(listener, &tls)) == second.chain.front());
  CHECK(open.post("/", "still").body == "still");
}

TEST_CASE("a peer's renewed certificate makes a replica read its own files again", "[tls]") {
  const Identity renewed = identity_from(new_authority());
  CertificateFolder folder;
  folder.write(identity_from(new_authority()));
  Tls tls(system_clock());
  server::CertificateFiles files(folder.path("tls.crt"), folder.path("tls.key"), tls);
  tls.set_client_authorities({new_authority().certificate});
  tls.on_unknown_certificate([&] { files.refresh(); });
  folder.write(renewed);
  CHECK(seen_by(tls, *tls_with(renewed)) == Peer::replica);
}

TEST_CASE("unusable files are named", "[tls]") {
  using Catch::Matchers::ContainsSubstring;
  CertificateFolder folder;
  folder.write(identity_from(new_authority()));
  Tls tls(system_clock());
  const auto load = [&](const std::string& certificate, const std::string& key) {
    const server::CertificateFiles files(folder.path(certificate), folder.path(key), tls);
  };
  folder.write("other.key", PrivateKey::generate().pem());
  CHECK_THROWS_WITH(load("absent.crt", "tls.key"), ContainsSubstring("absent.crt"));
  CHECK_THROWS_WITH(load("tls.key", "tls.key"), ContainsSubstring("tls.key: not a certificate"));
  CHECK_THROWS_WITH(load("tls.crt", "tls.crt"), ContainsSubstring("tls.crt: not a private key"));
  CHECK_THROWS_WITH(load("tls.crt", "other.key"),
                    ContainsSubstring("other.key: not the key of the certificate"));
  CHECK_THROWS_WITH(server::ClientAuthorityFile(folder.path("tls.key"), tls),
                    ContainsSubstring("not a certificate"));
  CHECK_FALSE(tls.expiry());
}

}  // namespace queuegate::net
