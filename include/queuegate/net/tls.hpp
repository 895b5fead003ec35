#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/net/connection.hpp"
#include "queuegate/net/http.hpp"
#include "queuegate/net/x509.hpp"

namespace queuegate::net {

// What all replicas share.
struct Identity {
  // The serving certificate first.
  Certificates chain;
  PrivateKey key;
  // Those that issue it, where they are known.
  Certificates authorities;
};

// This replica's side of every TLS connection. A change applies to new connections and leaves the open
// ones alone. Safe to share between threads.
class Tls {
 public:
  // How long a replica that still shows a replaced certificate is believed.
  static constexpr Seconds replaced_certificate_grace{3600};

  explicit Tls(const Clock& clock) : clock_(clock) {}

  // Throws Failure, and changes nothing, if OpenSSL refuses it.
  void set_identity(Identity identity);
  void set_client_authorities(Certificates authorities);
  // Called before a certificate is found to be a stranger's: it may be a renewal that has not been read yet.
  // Set it before sharing this object.
  void on_unknown_certificate(std::function<void()> reload) { reload_ = std::move(reload); }

  // Nothing until there is an identity.
  [[nodiscard]] std::optional<Time> expiry() const;

  // Each throws Failure until there is an identity. Nothing is verified until identify().
  [[nodiscard]] TlsSession accept() const;
  [[nodiscard]] TlsSession connect() const;

  // After the handshake. A replica shows this certificate, the one before it, or one with the same names
  // from the same authority. Its address need not be among the names.
  [[nodiscard]] Peer identify(const SSL& session) const;

 private:
  [[nodiscard]] TlsSession new_session() const;
  [[nodiscard]] Peer classify(const Certificate& shown, const Certificates& intermediates) const;

  const Clock& clock_;
  std::function<void()> reload_;
  mutable std::mutex mutex_;
  std::optional<Identity> identity_;
  std::shared_ptr<SSL_CTX> context_;
  // Each with the time until which it is believed.
  std::vector<std::pair<Certificate, Time>> replaced_;
  Certificates client_authorities_;
};

}  // namespace queuegate::net
