#pragma once

#include <openssl/types.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/base/text/text.hpp"
#include "queuegate/base/units/time.hpp"

// OpenSSL's keys and certificates as values.
namespace queuegate::net {

class PrivateKey {
 public:
  // ECDSA P-256.
  static PrivateKey generate();
  // Nothing for a key with a passphrase, too.
  static std::optional<PrivateKey> parse(std::string_view pem);

  [[nodiscard]] std::string pem() const;
  [[nodiscard]] EVP_PKEY* raw() const { return key_.get(); }

 private:
  explicit PrivateKey(EVP_PKEY* owned);
  std::shared_ptr<EVP_PKEY> key_;
};

class Certificate;
using Certificates = std::vector<Certificate>;

enum class Purpose : std::uint8_t { any, client };

class Certificate {
 public:
  // Takes a reference of its own.
  static Certificate share(X509* certificate);
  // Empty if any of them is damaged.
  static Certificates parse_all(std::string_view pem);

  [[nodiscard]] std::string pem() const;
  [[nodiscard]] Time not_before() const;
  [[nodiscard]] Time not_after() const;
  [[nodiscard]] bool belongs_to(const PrivateKey& key) const;
  [[nodiscard]] bool names_host(const std::string& host) const;
  // The same subjectAltName, which both must have.
  [[nodiscard]] bool has_names_of(const Certificate& other) const;
  [[nodiscard]] bool is_signed_by(const Certificate& authority) const;
  // Whether a chain that is valid at that time leads to one of the authorities.
  [[nodiscard]] bool chains_to(const Certificates& authorities, const Certificates& intermediates,
                               Purpose purpose, Time now) const;
  [[nodiscard]] X509* raw() const { return certificate_.get(); }

  bool operator==(const Certificate& other) const;

 private:
  explicit Certificate(X509* owned);
  std::shared_ptr<X509> certificate_;
};

std::string pem_of(const Certificates& certificates);

struct KeyPair {
  Certificate certificate;
  PrivateKey key;
};

struct Validity {
  Time from;
  Time until;
};

// Each makes a new key, and throws Failure if OpenSSL fails.
KeyPair make_authority(const std::string& name, Validity validity);
// For a server or a client with these DNS names.
KeyPair issue_certificate(const KeyPair& authority, const Strings& hosts, Validity validity);

}  // namespace queuegate::net
