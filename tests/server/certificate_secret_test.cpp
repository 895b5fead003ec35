#include "queuegate/server/certificates/secret.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <functional>
#include <map>
#include <utility>

#include "queuegate/base/text/base64.hpp"

namespace queuegate::server {
namespace {

constexpr const char* secret_path = "/api/v1/namespaces/test/secrets/tls";
constexpr const char* mutating_path =
    "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/gate";
constexpr const char* validating_path =
    "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/gate";

// Stores objects by path, with the API server's resourceVersion precondition.
class ObjectStore final : public kube::Client {
 public:
  kube::Response send(const kube::Request& request) override {
    if (request.method != "GET" && before_next_write) {
      std::exchange(before_next_write, nullptr)();
    }
    if (down) {
      return {.status = kube::http_status::server_error};
    }
    if (request.method != "GET") {
      return write(request);
    }
    const auto found = objects.find(request.path);
    return found == objects.end() ? kube::Response{.status = kube::http_status::not_found}
                                  : kube::Response{.status = 200, .body = found->second.dump()};
  }
  kube::Response stream(const kube::Request& request, const kube::Receiver& /*receiver*/) override {
    return send(request);
  }

  void store(const std::string& path, Value object) {
    object.set("/metadata/resourceVersion", std::to_string(++writes));
    objects[path] = std::move(object);
  }

  void install_webhooks() {
    const Value entry = Value::object({{"name", "a"}, {"clientConfig", Value::object({{"url", "u"}})}});
    for (const char* path : {mutating_path, validating_path}) {
      store(path, Value::object({{"webhooks", Value::array({entry, entry})}}));
    }
  }

  [[nodiscard]] bool bundles_match_secret() const {
    const JsonView bundle = objects.at(secret_path).at("/data/ca.crt");
    const auto matches = [&](const char* path) {
      const JsonView webhooks = objects.at(path)["webhooks"];
      return webhooks.at("/0/clientConfig/caBundle") == bundle &&
             webhooks.at("/1/clientConfig/caBundle") == bundle &&
             webhooks.at("/1/clientConfig/url").text() == "u";
    };
    return bundle.exists() && matches(mutating_path) && matches(validating_path);
  }

  std::map<std::string, Value> objects;
  std::function<void()> before_next_write;
  int writes = 0;
  bool down = false;

 private:
  kube::Response write(const kube::Request& request) {
    const Value sent = parse_json(request.body).value_or(Value());
    const std::string path =
        request.method == "POST" ? request.path + "/" + sent.at("/metadata/name").str() : request.path;
    const Value stored = objects.contains(path) ? objects.at(path) : Value();
    if (sent.at("/metadata/resourceVersion").text() != stored.at("/metadata/resourceVersion").text()) {
      return {.status = kube::http_status::conflict};
    }
    store(path, sent);
    return {.status = 200};
  }
};

struct SecretReplica {
  SecretReplica(ObjectStore& api, const Clock& clock)
      : tls(clock),
        secret({.ns = "test", .secret = "tls", .service = "gate", .webhook_configurations = {"gate"}}, api,
               tls, clock) {}
  net::Tls tls;
  CertificateSecret secret;
};

struct SecretFixture {
  SecretFixture() { api.install_webhooks(); }
  ManualClock clock{Time{std::chrono::sys_days{std::chrono::year{2027} / 1 / 1}}};
  ObjectStore api;
  SecretReplica first{api, clock};
  SecretReplica second{api, clock};
};

}  // namespace

TEST_CASE_METHOD(SecretFixture, "the first pass sets everything up, and later ones write nothing",
                 "[secret]") {
  first.secret.refresh();
  CHECK(first.tls.expiry() == clock.now() + certificate_lifetime);
  CHECK(api.bundles_match_secret());
  const auto pem = decode_base64(api.objects.at(secret_path).at("/data/tls.crt").text());
  CHECK(net::Certificate::parse_all(pem.value_or("")).at(0).names_host("gate.test.svc"));

  const int writes = api.writes;
  first.secret.refresh();
  second.secret.refresh();
  CHECK(api.writes == writes);
}

TEST_CASE_METHOD(SecretFixture, "the loser of a race takes the winner's certificate", "[secret]") {
  if (GENERATE(true, false)) {
    api.store(secret_path, Value::object());
  }
  api.before_next_write = [this] {
    clock.advance(Seconds{10});
    second.secret.refresh();
    clock.advance(Seconds{10});
  };
  first.secret.refresh();
  CHECK(second.tls.expiry() == clock.now() - Seconds{10} + certificate_lifetime);
  CHECK(first.tls.expiry() == second.tls.expiry());
  CHECK(api.bundles_match_secret());
}

TEST_CASE_METHOD(SecretFixture, "a replica with an old Secret cannot undo a newer caBundle", "[secret]") {
  first.secret.refresh();
  api.install_webhooks();
  api.before_next_write = [this] {
    api.objects.erase(secret_path);
    second.secret.refresh();
  };
  first.secret.refresh();
  CHECK(api.bundles_match_secret());
}

TEST_CASE_METHOD(SecretFixture, "configurations that come late or are replaced get the caBundle",
                 "[secret]") {
  api.objects.clear();
  first.secret.refresh();
  CHECK(first.tls.expiry());
  for (int upgrade = 0; upgrade < 2; ++upgrade) {
    api.install_webhooks();
    first.secret.refresh();
    CHECK(api.bundles_match_secret());
  }
}

TEST_CASE_METHOD(SecretFixture, "an outage delays a renewal and loses nothing", "[secret]") {
  first.secret.refresh();
  const auto expiry = first.tls.expiry();
  clock.advance(std::chrono::days{250});
  api.down = true;
  first.secret.refresh();
  CHECK(first.tls.expiry() == expiry);
  api.down = false;
  first.secret.refresh();
  CHECK(first.tls.expiry() == clock.now() + certificate_lifetime);
}

}  // namespace queuegate::server
