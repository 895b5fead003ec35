#pragma once

#include <openssl/types.h>

#include <string>
#include <string_view>

#include "queuegate/kube/client/connection.hpp"

namespace queuegate::kube {

bool holds_certificate(std::string_view pem);

// The name that a server must have, and why the last one was not believed.
struct TlsPeer {
  std::string server_name;
  std::string refusal;
};

// Makes every handshake verify the server and present the identity's certificate. `peer` must outlive the
// context. Throws Failure.
void configure_tls(SSL_CTX* context, const Connection& connection, const Identity& identity, TlsPeer& peer);

}  // namespace queuegate::kube
