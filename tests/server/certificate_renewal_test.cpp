#include "queuegate/server/certificates/renewal.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "queuegate/net/x509.hpp"

namespace queuegate::server {
namespace {

using std::chrono::days;

constexpr Time installed{std::chrono::sys_days{std::chrono::year{2027} / 1 / 1}};

Strings service_hosts() { return {"gate.test.svc"}; }

bool is_trusted_by(const CertificateSet& served, const CertificateSet& published, Time now) {
  const net::Certificate certificate = net::Certificate::parse_all(served.certificate).at(0);
  const auto key = net::PrivateKey::parse(served.key);
  return key && certificate.belongs_to(*key) && certificate.names_host("gate.test.svc") &&
         certificate.chains_to(net::Certificate::parse_all(published.authorities), {}, net::Purpose::client,
                               now);
}

}  // namespace

TEST_CASE("a set is made from nothing, and kept until a third of the certificate's life is left",
          "[renewal]") {
  const CertificateSet first = renew({}, service_hosts(), installed);
  CHECK(is_trusted_by(first, first, installed - std::chrono::minutes{59}));
  CHECK((renew(first, service_hosts(), installed - days{1}) == first));
  CHECK((renew(first, service_hosts(), installed + days{243}) == first));

  const CertificateSet second = renew(first, service_hosts(), installed + days{244});
  CHECK(second.certificate != first.certificate);
  CHECK((second.key != first.key));
  CHECK(second.authorities == first.authorities);
}

TEST_CASE("over 25 years, a replica and a caBundle that are a step apart always agree", "[renewal]") {
  CertificateSet current = renew({}, service_hosts(), installed);
  int authority_changes = 0;
  for (Time now = installed; now < installed + days{25 * 365}; now += days{30}) {
    const CertificateSet next = renew(current, service_hosts(), now);
    CAPTURE(format_time(now));
    REQUIRE(is_trusted_by(next, current, now));
    REQUIRE(is_trusted_by(current, next, now));
    REQUIRE(net::Certificate::parse_all(next.authorities).size() <= 2);
    authority_changes += next.authority_key != current.authority_key ? 1 : 0;
    current = next;
  }
  CHECK(authority_changes == 3);
}

TEST_CASE("a new authority is published for a day before it is relied on", "[renewal]") {
  const Time before_due = installed + days{2400};
  const Time due = installed + days{2440};
  const CertificateSet old = renew(renew({}, service_hosts(), installed), service_hosts(), before_due);
  const CertificateSet announced = renew(old, service_hosts(), due);
  CHECK(net::Certificate::parse_all(announced.authorities).size() == 2);
  CHECK(announced.certificate == old.certificate);
  CHECK((renew(announced, service_hosts(), due + authority_overlap - Seconds{1}) == announced));
  CHECK(renew(announced, service_hosts(), due + authority_overlap).certificate != old.certificate);
}

TEST_CASE("a damaged set is repaired in one step", "[renewal]") {
  CertificateSet set = renew({}, service_hosts(), installed);
  set.*GENERATE(&CertificateSet::authorities, &CertificateSet::authority_key, &CertificateSet::certificate,
                &CertificateSet::key) = "damaged";
  const CertificateSet repaired = renew(set, service_hosts(), installed);
  CHECK(is_trusted_by(repaired, repaired, installed));
  CHECK((renew(repaired, service_hosts(), installed) == repaired));
}

TEST_CASE("a set that has expired, or names another Service, is replaced at once", "[renewal]") {
  const Time much_later = installed + days{4000};
  const CertificateSet revived = renew(renew({}, service_hosts(), installed), service_hosts(), much_later);
  CHECK(is_trusted_by(revived, revived, much_later));

  const CertificateSet other = renew({}, {"other.test.svc"}, installed);
  CHECK(is_trusted_by(renew(other, service_hosts(), installed), other, installed));
}

}  // namespace queuegate::server
