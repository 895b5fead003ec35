#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "auth/credentials.hpp"
#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/runtime/clock.hpp"

namespace queuegate::kube {
namespace {

// A plugin that fails, or whose answer is refused, is not run more often than this.
constexpr Seconds shortest_run_interval{1};

struct Login {
  Identity identity;
  std::optional<Time> expires;
  // Why the login failed, or "" after a successful login.
  std::string failure;
};

Login log_in(const ExecPlugin& plugin, const std::stop_token& stop) {
  try {
    const Value answer = parse_json(run_plugin(plugin, stop)).value_or(Value{});
    const JsonView given = answer["status"];
    Identity identity{.token = given["token"].str(),
                      .certificate_pem = given["clientCertificateData"].str(),
                      .key_pem = given["clientKeyData"].str()};
    if (identity.token.empty() && (identity.certificate_pem.empty() || identity.key_pem.empty())) {
      plugin_failed(plugin, "printed no ExecCredential with a token, or a certificate and its key");
    }
    return {.identity = std::move(identity), .expires = parse_time(given["expirationTimestamp"].text())};
  } catch (const Failure& failure) {
    return {.expires = Time{}, .failure = failure.what()};
  }
}

// The plugin runs on a thread of its own, so that a caller can give up on a plugin that hangs.
class ExecCredentials final : public Credentials {
 public:
  explicit ExecCredentials(ExecPlugin plugin) : plugin_(std::move(plugin)) {}

  Identity current(const Timeout& timeout) override {
    std::unique_lock lock(mutex_);
    const bool expired = login_.expires && system_clock().now() >= *login_.expires;
    if (expired && !running_since_ && system_clock().steady() >= next_run_) {
      running_since_ = system_clock().steady();
      runner_ = std::jthread([this](const std::stop_token& stop) { take(log_in(plugin_, stop)); });
    }
    if (running_since_) {
      // The timeout counts from the start of the run. Otherwise every caller would wait the full time again.
      const SteadyTime deadline = *running_since_ + (ever_ended_ ? timeout.longest : longest_span);
      if (!ended_.wait_until(lock, timeout.stop, deadline, [this] { return !running_since_; })) {
        plugin_failed(plugin_, "has not answered yet");
      }
    }
    if (!login_.failure.empty()) {
      throw Failure(login_.failure);
    }
    return login_.identity;
  }

  void refused(const Identity& identity) override {
    const std::scoped_lock lock(mutex_);
    if (identity != login_.identity) {
      return;
    }
    if (!ever_refused_) {
      next_run_ = {};
    }
    login_.expires = Time{};
    ever_refused_ = true;
  }

 private:
  void take(Login login) {
    const std::scoped_lock lock(mutex_);
    login_ = std::move(login);
    running_since_.reset();
    ever_ended_ = true;
    next_run_ = system_clock().steady() + shortest_run_interval;
    ended_.notify_all();
  }

  const ExecPlugin plugin_;
  std::mutex mutex_;
  std::condition_variable_any ended_;
  Login login_{.expires = Time{}};
  std::optional<SteadyTime> running_since_;
  SteadyTime next_run_;
  bool ever_ended_ = false;
  // After the first 401 the plugin runs again at once, without the usual interval.
  bool ever_refused_ = false;
  std::jthread runner_;
};

}  // namespace

std::shared_ptr<Credentials> exec_credentials(ExecPlugin plugin) {
  return std::make_shared<ExecCredentials>(std::move(plugin));
}

}  // namespace queuegate::kube
