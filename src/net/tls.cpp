#include "queuegate/net/tls.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <algorithm>

#include "queuegate/base/diagnostics/finding.hpp"

namespace queuegate::net {
namespace {

std::shared_ptr<SSL_CTX> make_tls_context(const Identity& identity) {
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_method()), SSL_CTX_free);
  if (!context || !identity.use_in(context.get())) {
    const char* reason = ERR_reason_error_string(ERR_get_error());
    ERR_clear_error();
    throw Failure(std::string("OpenSSL refuses the certificate: ") +
                  (reason != nullptr ? reason : "no reason"));
  }
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_cipher_list(context.get(), "ECDHE+AESGCM:ECDHE+CHACHA20");
  // Sessions are never resumed, so every connection shows its certificate again.
  SSL_CTX_set_options(context.get(),
                      SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
  SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
  SSL_CTX_set_num_tickets(context.get(), 0);
  // Reading ahead fetches a record's header and body with a single system call.
  SSL_CTX_set_read_ahead(context.get(), 1);
  // The handshake only proves that the peer holds the key. Callers of /v1 need no trusted certificate.
  SSL_CTX_set_cert_verify_callback(
      context.get(), [](X509_STORE_CTX* /*store*/, void* /*data*/) { return 1; }, nullptr);
  return context;
}

Certificates chain_shown_in(const SSL& session) {
  Certificates chain;
  const auto* shown = SSL_get_peer_cert_chain(&session);
  for (int index = 0; index < sk_X509_num(shown); ++index) {
    chain.push_back(Certificate::share(sk_X509_value(shown, index)));
  }
  return chain;
}

}  // namespace

void Tls::set_identity(Identity identity) {
  auto context = make_tls_context(identity);
  const Time now = clock_.now();
  const std::scoped_lock lock(mutex_);
  std::erase_if(replaced_, [now](const auto& entry) { return entry.second < now; });
  if (identity_) {
    replaced_.emplace_back(identity_->chain.front(), now + replaced_certificate_grace);
  }
  identity_ = std::move(identity);
  context_ = std::move(context);
}

void Tls::set_client_authorities(Certificates authorities) {
  const std::scoped_lock lock(mutex_);
  client_authorities_ = std::move(authorities);
}

std::optional<Time> Tls::expiry() const {
  const std::scoped_lock lock(mutex_);
  return identity_ ? std::optional(identity_->chain.front().not_after()) : std::nullopt;
}

Certificates Tls::serving_chain() const {
  const std::scoped_lock lock(mutex_);
  return identity_ ? identity_->chain : Certificates{};
}

Certificates Tls::client_authorities() const {
  const std::scoped_lock lock(mutex_);
  return client_authorities_;
}

TlsSession Tls::new_session() const {
  const std::scoped_lock lock(mutex_);
  TlsSession session(context_ ? SSL_new(context_.get()) : nullptr);
  if (!session) {
    throw Failure("there is no serving certificate yet");
  }
  SSL_set_verify(session.get(), client_authorities_.empty() ? SSL_VERIFY_NONE : SSL_VERIFY_PEER, nullptr);
  return session;
}

TlsSession Tls::accept() const {
  TlsSession session = new_session();
  SSL_set_accept_state(session.get());
  return session;
}

TlsSession Tls::connect() const {
  TlsSession session = new_session();
  SSL_set_connect_state(session.get());
  return session;
}

Peer Tls::identify(const SSL& session) const {
  X509* leaf = SSL_get0_peer_certificate(&session);
  if (leaf == nullptr) {
    return Peer::stranger;
  }
  const Certificate shown = Certificate::share(leaf);
  const Certificates intermediates = chain_shown_in(session);
  const Peer peer = classify(shown, intermediates);
  if (peer == Peer::replica || !reload_ || (peer == Peer::client && SSL_is_server(&session) == 1)) {
    return peer;
  }
  reload_();
  return classify(shown, intermediates);
}

Peer Tls::classify(const Certificate& shown, const Certificates& intermediates) const {
  const Time now = clock_.now();
  const auto is_shown = [&](const auto& entry) { return entry.first == shown && now <= entry.second; };
  const std::scoped_lock lock(mutex_);
  if (!identity_) {
    return Peer::stranger;
  }
  const Certificate& own = identity_->chain.front();
  if (shown == own || std::ranges::any_of(replaced_, is_shown) ||
      (shown.has_names_of(own) &&
       shown.chains_to(identity_->authorities, intermediates, Purpose::any, now))) {
    return Peer::replica;
  }
  return shown.chains_to(client_authorities_, intermediates, Purpose::client, now) ? Peer::client
                                                                                   : Peer::stranger;
}

}  // namespace queuegate::net
