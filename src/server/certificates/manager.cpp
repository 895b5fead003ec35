#include "queuegate/server/certificates/manager.hpp"

#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/server/certificates/validity.hpp"

namespace queuegate::server {
namespace {

constexpr std::chrono::milliseconds file_interval{500};
constexpr std::chrono::milliseconds secret_interval{2000};

void log_problem(RepeatedErrorLog& errors, std::optional<std::string> problem, std::string_view fix) {
  if (problem) {
    errors.report(std::move(*problem), fix);
  } else {
    errors.clear();
  }
}

}  // namespace

CertificateManager::CertificateManager(const CertificateOptions& options, kube::Client& client,
                                       const Clock& clock)
    : clock_(clock), tls_(clock) {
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
      log_validity();
    } while (sleep_for(secret_ && has_certificate() ? secret_interval : file_interval, stop));
  });
}

void CertificateManager::log_validity() {
  const Time now = clock_.now();
  log_problem(serving_errors_, serving_chain_problem(tls_.serving_chain(), now),
              "the API server refuses this certificate; replace it, or correct this machine's clock");
  log_problem(client_authority_errors_, client_authorities_problem(tls_.client_authorities(), now),
              "the API server's reviews are refused; replace the file of --client-ca");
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
