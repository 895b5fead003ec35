#include "queuegate/server/certificates/manager.hpp"

#include <list>

#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/kube/watch/watcher.hpp"
#include "queuegate/server/certificates/validity.hpp"

namespace queuegate::server {
namespace {

constexpr std::chrono::milliseconds file_interval{500};
// Watches report the changes, so this pass is only for the renewals that fall due.
constexpr Seconds secret_interval{60};

struct Changes final : kube::Observer {
  void observe(JsonView /*object*/) override { wakeup.notify(); }
  void forget(JsonView /*object*/) override { wakeup.notify(); }
  void synced() override { wakeup.notify(); }

  Wakeup wakeup;
};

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
    : client_(client), clock_(clock), tls_(clock) {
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
  files_loop_ = std::jthread([this](const std::stop_token& stop) { keep_files(stop); });
  if (secret_) {
    secret_loop_ =
        std::jthread([this, &secret = *secret_](const std::stop_token& stop) { keep_secret(secret, stop); });
  }
}

void CertificateManager::keep_files(const std::stop_token& stop) {
  do {
    refresh_files();
    log_validity();
  } while (sleep_for(file_interval, stop));
}

void CertificateManager::keep_secret(CertificateSecret& secret, const std::stop_token& stop) {
  Changes changes;
  std::list<kube::Watcher> watchers;
  for (const kube::Collection& collection : secret.collections()) {
    watchers.emplace_back(client_, clock_, collection, changes,
                          kube::WatchOptions{.timeout = secret_interval});
  }
  for (bool going = true; going;) {
    const bool is_settled = secret.refresh(stop) && has_certificate();
    going = sleep_for(file_interval, stop) &&
            changes.wakeup.wait(is_settled ? secret_interval : Seconds{0}, stop);
  }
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
