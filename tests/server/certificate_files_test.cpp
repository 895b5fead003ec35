#include <openssl/ssl.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "queuegate/server/certificates/files.hpp"
#include "queuegate/server/certificates/validity.hpp"
#include "support/loopback.hpp"
#include "support/scratch_folder.hpp"

namespace queuegate::net {
namespace {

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

TEST_CASE("renewed files serve new connections and leave the open ones alone", "[certificates]") {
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

TEST_CASE("a peer's renewed certificate makes a replica read its own files again", "[certificates]") {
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

TEST_CASE("unusable files are named", "[certificates]") {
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

TEST_CASE("a certificate outside its validity is a problem that names the date", "[certificates]") {
  const Validity january{*parse_time("2027-01-01"), *parse_time("2027-02-01")};
  const KeyPair authority = make_authority("test CA", january);
  const Certificate serving =
      issue_certificate(authority, {"gate"}, {january.from, *parse_time("2027-03-01")}).certificate;
  const Time february = january.until + Seconds{1};

  CHECK_FALSE(server::serving_chain_problem({}, february));
  CHECK_FALSE(server::serving_chain_problem({serving, authority.certificate}, january.until));
  CHECK(server::serving_chain_problem({serving}, *parse_time("2027-03-02")) ==
        "the serving certificate expired at 2027-03-01T00:00:00Z");
  CHECK(server::serving_chain_problem({serving}, january.from - Seconds{1}) ==
        "the serving certificate is not valid before 2027-01-01T00:00:00Z");
  CHECK(server::serving_chain_problem({serving, authority.certificate}, february) ==
        "an authority in the serving certificate's chain expired at 2027-02-01T00:00:00Z");

  CHECK_FALSE(server::client_authorities_problem({}, february));
  CHECK_FALSE(server::client_authorities_problem({authority.certificate, serving}, february));
  CHECK(server::client_authorities_problem({authority.certificate}, february) ==
        "the client CA expired at 2027-02-01T00:00:00Z");
}

}  // namespace queuegate::net
