#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/kube/client/api.hpp"
#include "queuegate/net/tls.hpp"
#include "queuegate/server/certificates/renewal.hpp"

namespace queuegate::server {

struct SecretOptions {
  std::string ns;
  std::string secret;
  std::string service;
  // Each name is that of a mutating configuration, a validating configuration, or both.
  Strings webhook_configurations;
};

// Keeps queuegate's own certificates in a Secret, and their authorities in the webhooks' caBundle. Every
// replica does so. Each write has a resourceVersion, and a replica that gets a conflict uses the stored keys.
class CertificateSecret {
 public:
  CertificateSecret(SecretOptions options, kube::Client& client, net::Tls& tls, const Clock& clock);

  // Makes one pass, and must not be called concurrently. After a problem, which is logged once, the current
  // certificate stays in use. Returns false if the pass must be repeated soon.
  bool refresh(const std::stop_token& stop = {});
  // Selects each object that a pass reads.
  [[nodiscard]] std::vector<kube::Collection> collections() const;

 private:
  struct Configuration {
    std::string path;
    Value object;
  };
  // Returns false after a conflict with another writer. Throws Failure.
  bool reconcile(const std::stop_token& stop);
  std::vector<Configuration> read_configurations(const std::stop_token& stop);
  std::optional<CertificateSet> renew_secret(const std::stop_token& stop);
  bool publish(const Configuration& configuration, const std::string& bundle, const std::stop_token& stop);
  void serve(const CertificateSet& set);

  SecretOptions options_;
  kube::Client& client_;
  net::Tls& tls_;
  const Clock& clock_;
  CertificateSet serving_;
  std::string last_problem_;
  Strings missing_;
};

}  // namespace queuegate::server
