#include "queuegate/server/certificates/secret.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/base/text/base64.hpp"
#include "queuegate/kube/client/api.hpp"

namespace queuegate::server {
namespace {

constexpr int attempts_per_pass = 3;

constexpr std::array<std::pair<std::string_view, std::string CertificateSet::*>, 4> secret_keys{{
    {"ca.crt", &CertificateSet::authorities},
    {"ca.key", &CertificateSet::authority_key},
    {"tls.crt", &CertificateSet::certificate},
    {"tls.key", &CertificateSet::key},
}};

CertificateSet set_in(JsonView secret) {
  CertificateSet set;
  for (const auto& [key, member] : secret_keys) {
    set.*member = decode_base64(secret["data"][key].text()).value_or("");
  }
  return set;
}

void store_in(Value& secret, const CertificateSet& set) {
  for (const auto& [key, member] : secret_keys) {
    secret.set(fmt::format("/data/{}", key), encode_base64(set.*member));
  }
}

// Returns false after a conflict with another writer.
bool was_written(const kube::Response& response, const std::string& what) {
  if (!response.ok() && response.status != kube::http_status::conflict) {
    throw Failure(fmt::format("cannot write {}: {}", what, response.problem()));
  }
  return response.ok();
}

}  // namespace

CertificateSecret::CertificateSecret(SecretOptions options, kube::Client& client, net::Tls& tls,
                                     const Clock& clock)
    : options_(std::move(options)), client_(client), tls_(tls), clock_(clock) {}

std::vector<kube::Collection> CertificateSecret::collections() const {
  std::vector<kube::Collection> all{{.api = {.version = "v1", .resource = "secrets"},
                                     .ns = options_.ns,
                                     .field_selector = "metadata.name=" + options_.secret}};
  for (const std::string& name : options_.webhook_configurations) {
    for (const char* resource : {"mutatingwebhookconfigurations", "validatingwebhookconfigurations"}) {
      all.push_back({.api = {.group = "admissionregistration.k8s.io", .version = "v1", .resource = resource},
                     .field_selector = "metadata.name=" + name});
    }
  }
  return all;
}

bool CertificateSecret::refresh(const std::stop_token& stop) {
  try {
    for (int attempt = 0; attempt < attempts_per_pass && !reconcile(stop); ++attempt) {
    }
    last_problem_.clear();
  } catch (const Failure& failure) {
    if (!stop.stop_requested() && std::exchange(last_problem_, failure.what()) != failure.what()) {
      log(Level::error, "cannot keep the certificates", {{"error", last_problem_}});
    }
  }
  return last_problem_.empty();
}

bool CertificateSecret::reconcile(const std::stop_token& stop) {
  // The configurations are read before the Secret. A replica that then reads an old Secret gets a conflict,
  // and cannot overwrite the caBundle of a newer Secret.
  const std::vector<Configuration> configurations = read_configurations(stop);
  const std::optional<CertificateSet> set = renew_secret(stop);
  if (!set) {
    return false;
  }
  const std::string bundle = encode_base64(set->authorities);
  for (const Configuration& configuration : configurations) {
    if (!publish(configuration, bundle, stop)) {
      return false;
    }
  }
  serve(*set);
  return true;
}

std::vector<CertificateSecret::Configuration> CertificateSecret::read_configurations(
    const std::stop_token& stop) {
  std::vector<Configuration> found;
  Strings missing;
  for (const std::string& name : options_.webhook_configurations) {
    const std::size_t found_before = found.size();
    for (const char* phase : {"mutating", "validating"}) {
      std::string path = fmt::format("/apis/admissionregistration.k8s.io/v1/{}webhookconfigurations/{}",
                                     phase, kube::url_escape(name));
      const kube::Response response = client_.get(path, stop);
      if (response.ok()) {
        found.push_back({.path = std::move(path), .object = response.json()});
      } else if (response.status != kube::http_status::not_found) {
        throw Failure(
            fmt::format("cannot read the {} configuration {}: {}", phase, name, response.problem()));
      }
    }
    if (found.size() == found_before) {
      missing.push_back(name);
    }
  }
  if (std::exchange(missing_, missing) != missing && !missing.empty()) {
    log(Level::warning, "no webhook configuration has this name; its caBundle is set once there is one",
        {{"name", join(missing, ", ")}});
  }
  return found;
}

std::optional<CertificateSet> CertificateSecret::renew_secret(const std::stop_token& stop) {
  const std::string what = fmt::format("the Secret {}/{}", options_.ns, options_.secret);
  const std::string secrets = fmt::format("/api/v1/namespaces/{}/secrets", kube::url_escape(options_.ns));
  const std::string path = secrets + "/" + kube::url_escape(options_.secret);
  const kube::Response stored = client_.get(path, stop);
  if (!stored.ok() && stored.status != kube::http_status::not_found) {
    throw Failure(fmt::format("cannot read {}: {}", what, stored.problem()));
  }
  Value secret = stored.ok() ? stored.json()
                             : Value::object({{"apiVersion", "v1"},
                                              {"kind", "Secret"},
                                              {"metadata", Value::object({{"name", options_.secret}})}});
  const CertificateSet current = set_in(secret);
  const std::string host = fmt::format("{}.{}.svc", options_.service, options_.ns);
  CertificateSet next = renew(current, {host, host + ".cluster.local"}, clock_.now());
  if (next == current) {
    return next;
  }
  store_in(secret, next);
  if (!was_written(stored.ok() ? client_.put(path, secret, stop) : client_.post(secrets, secret, stop),
                   what)) {
    return std::nullopt;
  }
  log(Level::info, "certificates written", {{"secret", options_.secret}});
  return next;
}

bool CertificateSecret::publish(const Configuration& configuration, const std::string& bundle,
                                const std::stop_token& stop) {
  Value webhooks = Value::array();
  bool outdated = false;
  for (const JsonView webhook : configuration.object["webhooks"].items()) {
    Value updated = webhook;
    updated.set("/clientConfig/caBundle", bundle);
    outdated = outdated || updated.view() != webhook;
    webhooks.push(std::move(updated));
  }
  if (!outdated) {
    return true;
  }
  const JsonView version = configuration.object.at("/metadata/resourceVersion");
  const Value patch = Value::object({{"metadata", Value::object({{"resourceVersion", version}})},  //
                                     {"webhooks", webhooks}});
  const std::string what = fmt::format("{} {}", configuration.object["kind"].text(),
                                       configuration.object.at("/metadata/name").text());
  if (!was_written(client_.patch(configuration.path, patch, kube::merge_patch_type, stop), what)) {
    return false;
  }
  log(Level::info, "caBundle set", {{"configuration", what}});
  return true;
}

void CertificateSecret::serve(const CertificateSet& set) {
  const auto key = net::PrivateKey::parse(set.key);
  if (set == serving_ || !key) {
    return;
  }
  net::Certificates chain = net::Certificate::parse_all(set.certificate);
  const Time expiry = chain.at(0).not_after();
  tls_.set_identity(
      {.chain = std::move(chain), .key = *key, .authorities = net::Certificate::parse_all(set.authorities)});
  serving_ = set;
  log(Level::info, "certificate loaded", {{"secret", options_.secret}, {"expires", format_time(expiry)}});
}

}  // namespace queuegate::server
