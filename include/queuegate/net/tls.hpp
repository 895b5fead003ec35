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

// This replica's side of the TLS connections with webhook clients and other replicas. All replicas share one
// Identity. A change applies only to new connections. A Tls is safe to share between threads.
class Tls {
 public:
  // How long a peer that still shows a replaced certificate counts as a replica.
  static constexpr Seconds replaced_certificate_grace{3600};

  explicit Tls(const Clock& clock) : clock_(clock) {}

  // Throws Failure, and changes nothing, if OpenSSL refuses the identity.
  void set_identity(Identity identity);
  void set_client_authorities(Certificates authorities);
  // `reload` runs before a peer is classed as a stranger, because the peer's certificate may be a renewal
  // that this replica has not read yet. Set `reload` before sharing this object between threads.
  void on_unknown_certificate(std::function<void()> reload) { reload_ = std::move(reload); }

  // Until there is an identity, the expiry is nullopt and the chain is empty.
  [[nodiscard]] std::optional<Time> expiry() const;
  [[nodiscard]] Certificates serving_chain() const;
  [[nodiscard]] Certificates client_authorities() const;

  // Both methods throw Failure until there is an identity. The peer is not verified until identify().
  [[nodiscard]] TlsSession accept() const;
  [[nodiscard]] TlsSession connect() const;

  // Classifies the peer after the handshake. A replica shows the current certificate, a recently replaced
  // certificate, or a certificate with the same names from the same authority. The peer's address need not be
  // among the names.
  [[nodiscard]] Peer identify(const SSL& session) const;

 private:
  [[nodiscard]] TlsSession new_session() const;
  [[nodiscard]] Peer classify(const Certificate& shown, const Certificates& intermediates) const;

  const Clock& clock_;
  std::function<void()> reload_;
  mutable std::mutex mutex_;
  std::optional<Identity> identity_;
  std::shared_ptr<SSL_CTX> context_;
  // Each replaced certificate is stored with the end of its grace period.
  std::vector<std::pair<Certificate, Time>> replaced_;
  Certificates client_authorities_;
};

}  // namespace queuegate::net
