#include "client/tls.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <vector>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/net/owned.hpp"

namespace queuegate::kube {
namespace {

using Certificate = net::Owned<X509, X509_free>;

BIO* read_from(std::string_view pem) { return BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())); }

std::vector<Certificate> certificates_in(std::string_view pem) {
  const net::Owned<BIO, BIO_free> input(read_from(pem));
  std::vector<Certificate> certificates;
  while (X509* certificate = PEM_read_bio_X509(input.get(), nullptr, nullptr, nullptr)) {
    certificates.emplace_back(certificate);
  }
  ERR_clear_error();
  return certificates;
}

bool is_ip_address(const std::string& host) {
  in6_addr address{};
  return inet_pton(AF_INET, host.c_str(), &address) == 1 || inet_pton(AF_INET6, host.c_str(), &address) == 1;
}

TlsPeer& peer_of(const SSL* session) {
  return *static_cast<TlsPeer*>(SSL_CTX_get_app_data(SSL_get_SSL_CTX(session)));
}

int note_refusal(int verified, X509_STORE_CTX* chain) {
  if (verified == 0) {
    TlsPeer& peer =
        peer_of(static_cast<SSL*>(X509_STORE_CTX_get_ex_data(chain, SSL_get_ex_data_X509_STORE_CTX_idx())));
    peer.refusal = fmt::format("its certificate is not trusted for {}: {}", peer.server_name,
                               X509_verify_cert_error_string(X509_STORE_CTX_get_error(chain)));
  }
  return verified;
}

// cpp-httplib would name the host that it dials, which tls-server-name overrides.
void name_the_server(const SSL* session, int event, int /*result*/) {
  if ((static_cast<unsigned>(event) & SSL_CB_HANDSHAKE_START) != 0) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the callback's type adds the const.
    SSL_set_tlsext_host_name(const_cast<SSL*>(session), peer_of(session).server_name.c_str());
  }
}

void verify_server(SSL_CTX* context, const std::string& ca_pem, const std::string& name) {
  if (ca_pem.empty()) {
    SSL_CTX_set_default_verify_paths(context);
  }
  for (const Certificate& authority : certificates_in(ca_pem)) {
    X509_STORE_add_cert(SSL_CTX_get_cert_store(context), authority.get());
  }
  X509_VERIFY_PARAM* parameters = SSL_CTX_get0_param(context);
  X509_VERIFY_PARAM_set_flags(parameters, X509_V_FLAG_PARTIAL_CHAIN);
  const int named = is_ip_address(name) ? X509_VERIFY_PARAM_set1_ip_asc(parameters, name.c_str())
                                        : X509_VERIFY_PARAM_set1_host(parameters, name.c_str(), name.size());
  if (named != 1) {
    throw Failure(fmt::format("'{}' cannot be the name of a TLS server", name));
  }
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, note_refusal);
}

void present(SSL_CTX* context, const Identity& identity) {
  const auto chain = certificates_in(identity.certificate_pem);
  if (chain.empty() || SSL_CTX_use_certificate(context, chain.front().get()) != 1) {
    throw Failure("the client certificate is not a usable PEM certificate");
  }
  for (std::size_t index = 1; index < chain.size(); ++index) {
    SSL_CTX_add1_chain_cert(context, chain[index].get());
  }
  const net::Owned<BIO, BIO_free> input(read_from(identity.key_pem));
  const auto no_password = [](char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return 0; };
  const net::Owned<EVP_PKEY, EVP_PKEY_free> key(
      PEM_read_bio_PrivateKey(input.get(), nullptr, no_password, nullptr));
  const bool usable =
      key && SSL_CTX_use_PrivateKey(context, key.get()) == 1 && SSL_CTX_check_private_key(context) == 1;
  ERR_clear_error();
  if (!usable) {
    throw Failure("the client key is not the unencrypted PEM key of the client certificate");
  }
}

}  // namespace

bool holds_certificate(std::string_view pem) { return !certificates_in(pem).empty(); }

void configure_tls(SSL_CTX* context, const Connection& connection, const Identity& identity, TlsPeer& peer) {
  SSL_CTX_set_app_data(context, &peer);
  if (!is_ip_address(peer.server_name)) {
    SSL_CTX_set_info_callback(context, name_the_server);
  }
  if (!connection.skip_verification) {
    verify_server(context, connection.ca_pem, peer.server_name);
  }
  if (!identity.certificate_pem.empty()) {
    present(context, identity);
  }
}

}  // namespace queuegate::kube
