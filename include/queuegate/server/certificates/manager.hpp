#pragma once

#include <optional>
#include <string>
#include <thread>

#include "queuegate/net/tls.hpp"
#include "queuegate/server/certificates/files.hpp"
#include "queuegate/server/certificates/secret.hpp"

namespace queuegate::server {

struct CertificateOptions {
  // With no certificate file, queuegate makes its own and keeps it in the Secret.
  std::string certificate_file;
  std::string key_file;
  SecretOptions secret;
  // Empty takes reviews from anyone.
  std::string client_ca_file;
};

// Keeps a Tls current, from wherever the options say.
class CertificateManager {
 public:
  // Reads the files, and throws Failure if they are unusable. It does not call the cluster.
  CertificateManager(const CertificateOptions& options, kube::Client& client, const Clock& clock);

  void start();
  [[nodiscard]] net::Tls& tls() { return tls_; }
  [[nodiscard]] bool has_certificate() const { return tls_.expiry().has_value(); }

 private:
  void refresh_files();

  net::Tls tls_;
  std::optional<CertificateFiles> files_;
  std::optional<ClientAuthorityFile> client_authorities_;
  std::optional<CertificateSecret> secret_;
  std::jthread loop_;
};

}  // namespace queuegate::server
