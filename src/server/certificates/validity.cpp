#include "queuegate/server/certificates/validity.hpp"

#include <algorithm>

namespace queuegate::server {
namespace {

bool is_valid_at(const net::Certificate& certificate, Time now) {
  return certificate.not_before() <= now && now <= certificate.not_after();
}

std::string date_problem(const net::Certificate& certificate, Time now) {
  return now > certificate.not_after() ? "expired at " + format_time(certificate.not_after())
                                       : "is not valid before " + format_time(certificate.not_before());
}

}  // namespace

std::optional<std::string> serving_chain_problem(const net::Certificates& chain, Time now) {
  const auto invalid =
      std::ranges::find_if_not(chain, [now](const auto& entry) { return is_valid_at(entry, now); });
  if (invalid == chain.end()) {
    return std::nullopt;
  }
  return (invalid == chain.begin() ? "the serving certificate "
                                   : "an authority in the serving certificate's chain ") +
         date_problem(*invalid, now);
}

std::optional<std::string> client_authorities_problem(const net::Certificates& authorities, Time now) {
  if (authorities.empty() ||
      std::ranges::any_of(authorities, [now](const auto& entry) { return is_valid_at(entry, now); })) {
    return std::nullopt;
  }
  return "the client CA " + date_problem(authorities.front(), now);
}

}  // namespace queuegate::server
