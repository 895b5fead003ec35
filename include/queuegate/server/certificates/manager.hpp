#pragma once

#include <optional>
#include <string>
#include <thread>

#include "queuegate/base/diagnostics/repeated_error_log.hpp"
#include "queuegate/net/tls.hpp"
#include "queuegate/server/certificates/files.hpp"
#include "queuegate/server/certificates/secret.hpp"

namespace queuegate::server {

struct CertificateOptions {
  // With no certificate file, queuegate makes its own and keeps it in the Secret.
  std::string certificate_file;
  std::string key_file;
  SecretOptions secret;
  // With no file, anyone may send reviews.
  std::string client_ca_file;
};

// Keeps a Tls supplied with the newest certificates, from files or from a Secret, and logs while the
// certificates are outside their validity.
class CertificateManager {
 public:
  // Reads the files, and throws Failure if they are unusable. The constructor does not call the cluster.
  CertificateManager(const CertificateOptions& options, kube::Client& client, const Clock& clock);

  void start();
  [[nodiscard]] net::Tls& tls() { return tls_; }
  [[nodiscard]] bool has_certificate() const { return tls_.expiry().has_value(); }

 private:
  void keep_files(const std::stop_token& stop);
  void keep_secret(CertificateSecret& secret, const std::stop_token& stop);
  void refresh_files();
  void log_validity();

  kube::Client& client_;
  const Clock& clock_;
  net::Tls tls_;
  RepeatedErrorLog serving_errors_{"serve a valid certificate"};
  RepeatedErrorLog client_authority_errors_{"verify clients"};
  std::optional<CertificateFiles> files_;
  std::optional<ClientAuthorityFile> client_authorities_;
  std::optional<CertificateSecret> secret_;
  std::jthread files_loop_;
  std::jthread secret_loop_;
};

}  // namespace queuegate::server
