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
  // Makes an ECDSA P-256 key.
  static PrivateKey generate();
  // nullopt: the text holds no key, or the key has a passphrase.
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

// What a damaged certificate in a PEM text does to the undamaged certificates before it.
enum class OnDamage : std::uint8_t { keep_none, keep_earlier };

class Certificate {
 public:
  // Increments the certificate's reference count.
  static Certificate share(X509* certificate);
  static Certificates parse_all(std::string_view pem, OnDamage on_damage = OnDamage::keep_none);

  [[nodiscard]] std::string pem() const;
  [[nodiscard]] Time not_before() const;
  [[nodiscard]] Time not_after() const;
  [[nodiscard]] bool belongs_to(const PrivateKey& key) const;
  [[nodiscard]] bool names_host(const std::string& host) const;
  // Whether both certificates have a subjectAltName, and the two are equal.
  [[nodiscard]] bool has_names_of(const Certificate& other) const;
  [[nodiscard]] bool is_signed_by(const Certificate& authority) const;
  // Whether a chain that is valid at `now` leads to one of the authorities.
  [[nodiscard]] bool chains_to(const Certificates& authorities, const Certificates& intermediates,
                               Purpose purpose, Time now) const;
  [[nodiscard]] X509* raw() const { return certificate_.get(); }

  bool operator==(const Certificate& other) const;

 private:
  explicit Certificate(X509* owned);
  std::shared_ptr<X509> certificate_;
};

std::string pem_of(const Certificates& certificates);

// The certificate and key that one side of a TLS connection presents.
struct Identity {
  // The certificate of the key comes first.
  Certificates chain;
  PrivateKey key;
  // The authorities that issued the certificate, where they are known.
  Certificates authorities;

  // Makes the context present this identity. Returns false, with OpenSSL's error queued, if OpenSSL refuses.
  [[nodiscard]] bool use_in(SSL_CTX* context) const;
};

struct KeyPair {
  Certificate certificate;
  PrivateKey key;
};

struct Validity {
  Time from;
  Time until;
};

// Each of these functions makes a new key, and throws Failure if OpenSSL fails.
KeyPair make_authority(const std::string& name, Validity validity);
// The certificate is valid for a server or a client with these DNS names.
KeyPair issue_certificate(const KeyPair& authority, const Strings& hosts, Validity validity);

}  // namespace queuegate::net
