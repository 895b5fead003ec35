#include "queuegate/server/certificates/manager.hpp"

#include "queuegate/base/runtime/wakeup.hpp"

namespace queuegate::server {
namespace {

constexpr std::chrono::milliseconds file_interval{500};
constexpr std::chrono::milliseconds secret_interval{2000};

}  // namespace

CertificateManager::CertificateManager(const CertificateOptions& options, kube::Client& client,
                                       const Clock& clock)
    : tls_(clock) {
  if (options.certificate_file.empty()) {
    secret_.emplace(options.secret, client, tls_, clock);
  } else {
    files_.emplace(options.certificate_file, options.key_file, tls_);
  }
  if (!options.client_ca_file.empty()) {
    client_authorities_.emplace(options.client_ca_file, tls_);
  }
  tls_.on_unknown_certificate([this] { refresh_files(); });
}

void CertificateManager::start() {
  loop_ = std::jthread([this](const std::stop_token& stop) {
    do {
      refresh_files();
      if (secret_) {
        secret_->refresh(stop);
      }
    } while (sleep_for(secret_ && has_certificate() ? secret_interval : file_interval, stop));
  });
}

void CertificateManager::refresh_files() {
  if (files_) {
    files_->refresh();
  }
  if (client_authorities_) {
    client_authorities_->refresh();
  }
}

}  // namespace queuegate::server
