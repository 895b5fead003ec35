#pragma once

#include <chrono>
#include <string>

#include "queuegate/base/text/text.hpp"
#include "queuegate/base/units/time.hpp"

namespace queuegate::server {

// The PEM texts of queuegate's own Secret.
struct CertificateSet {
  // Every authority that the API server has to trust, the newest first.
  std::string authorities;
  // The key of the newest authority.
  std::string authority_key;
  std::string certificate;
  std::string key;

  bool operator==(const CertificateSet&) const = default;
};

inline constexpr std::chrono::days authority_lifetime{3650};
inline constexpr std::chrono::days certificate_lifetime{365};
// How long a new authority is in the caBundle before the authority signs the serving certificate.
inline constexpr std::chrono::hours authority_overlap{24};

// Returns the set as it should be now, which equals `current` if no renewal is due. A missing or damaged part
// is made again. A certificate or an authority is replaced when a third of its life is left. An old authority
// stays in the set until it expires.
CertificateSet renew(const CertificateSet& current, const Strings& hosts, Time now);

}  // namespace queuegate::server
