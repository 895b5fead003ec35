#include "queuegate/server/certificates/renewal.hpp"

#include <algorithm>
#include <optional>

#include "queuegate/net/x509.hpp"

namespace queuegate::server {
namespace {

// Certificates start this early, for an API server whose clock is behind.
constexpr std::chrono::hours clock_skew{1};

std::optional<net::KeyPair> pair_of(const net::Certificates& certificates, const std::string& key_pem) {
  const auto key = net::PrivateKey::parse(key_pem);
  if (certificates.empty() || !key || !certificates.front().belongs_to(*key)) {
    return std::nullopt;
  }
  return net::KeyPair{.certificate = certificates.front(), .key = *key};
}

bool is_due(const net::Certificate& certificate, Time now) {
  return certificate.not_after() - now < (certificate.not_after() - certificate.not_before()) / 3;
}

// The start of the validity is ignored. Otherwise a replica whose clock is behind would replace the
// certificate that another replica has just made.
bool can_serve(const net::Certificate& certificate, const net::Certificates& authorities,
               const Strings& hosts, Time now) {
  return now < certificate.not_after() &&
         std::ranges::all_of(
             hosts, [&](const std::string& host) { return certificate.names_host(host); }) &&
         std::ranges::any_of(
             authorities, [&](const auto& issuer) { return certificate.is_signed_by(issuer); });
}

bool should_replace(const net::Certificate& certificate, const net::Certificate& authority, Time now) {
  if (certificate.is_signed_by(authority)) {
    return is_due(certificate, now);
  }
  const Time trusted_everywhere = authority.not_before() + clock_skew + authority_overlap;
  return now >= std::min<Time>(trusted_everywhere, certificate.not_after() - clock_skew);
}

}  // namespace

CertificateSet renew(const CertificateSet& current, const Strings& hosts, Time now) {
  CertificateSet next = current;
  net::Certificates authorities = net::Certificate::parse_all(current.authorities);
  std::erase_if(authorities,
                [now](const net::Certificate& authority) { return authority.not_after() <= now; });

  std::optional<net::KeyPair> authority = pair_of(authorities, current.authority_key);
  if (!authority || is_due(authority->certificate, now)) {
    authority =
        net::make_authority("queuegate CA " + format_time(now), {now - clock_skew, now + authority_lifetime});
    authorities.insert(authorities.begin(), authority->certificate);
    next.authority_key = authority->key.pem();
  }
  next.authorities = net::pem_of(authorities);

  const auto serving = pair_of(net::Certificate::parse_all(current.certificate), current.key);
  if (!serving || !can_serve(serving->certificate, authorities, hosts, now) ||
      should_replace(serving->certificate, authority->certificate, now)) {
    const net::KeyPair issued =
        net::issue_certificate(*authority, hosts, {now - clock_skew, now + certificate_lifetime});
    next.certificate = issued.certificate.pem();
    next.key = issued.key.pem();
  }
  return next;
}

}  // namespace queuegate::server
