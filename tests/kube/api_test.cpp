#include "queuegate/kube/client/api.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "support/fake_api.hpp"

namespace queuegate::kube {
namespace {

Response page(std::string body) { return {.status = 200, .body = std::move(body)}; }

}  // namespace

TEST_CASE("names stay one segment of a path", "[api]") {
  CHECK(path_of(job_kind().api, "team", "train") == "/apis/batch/v1/namespaces/team/jobs/train");
  CHECK(path_of(pod_kind().api) == "/api/v1/pods");
  CHECK(path_of(pod_kind().api, "a/b", "c?d é") == "/api/v1/namespaces/a%2Fb/pods/c%3Fd%20%C3%A9");
}

TEST_CASE("a list follows its continue tokens past a short page", "[api]") {
  test::FakeApi api;
  api.intercept([](const Request& request) {
    if (request.path.ends_with("&continue=a%2Bb")) {
      return page(R"({"metadata":{"continue":"c"},"items":[]})");
    }
    if (request.path.ends_with("&continue=c")) {
      return page(R"({"items":[{"metadata":{"name":"two"}}],"metadata":{"resourceVersion":"7"}})");
    }
    return page(R"({"metadata":{"continue":"a+b","shard":{"of":"1"}},
                    "items":[{"metadata":{"name":"one","managedFields":[{}]}}]})");
  });
  Strings seen;
  const Listed listed =
      list(api, {.api = job_kind().api}, [&](const Value& object) { seen.push_back(object.dump()); });

  CHECK_FALSE(listed.failure);
  CHECK(listed.resource_version == "7");
  CHECK(seen == Strings{R"({"apiVersion":"batch/v1","kind":"Job","metadata":{"name":"one"}})",
                        R"({"apiVersion":"batch/v1","kind":"Job","metadata":{"name":"two"}})"});
}

TEST_CASE("pages double until they are large in objects or in bytes", "[api]") {
  const auto [item_bytes, expected] = GENERATE(table<std::size_t, std::string>({
      {1, "500 1000 2000 4000 8000 16000 16000"},
      {std::size_t{8} << 20U, "500 500"},
  }));
  const std::string item = R"({"data":")" + std::string(item_bytes, 'x') + R"("})";
  const std::size_t pages = split(expected, ' ').size();
  Strings limits;
  test::FakeApi api;
  api.intercept([&](const Request& request) {
    limits.push_back(split(split(request.path, '=').at(1), '&').at(0));
    const bool is_last = limits.size() == pages;
    return page(is_last ? R"({"metadata":{}})"
                        : R"({"metadata":{"continue":"more"},"items":[)" + item + "," + item + "]}");
  });
  CHECK_FALSE(list(api, {.api = job_kind().api}, [](const Value&) {}).failure);
  CHECK(join(limits, " ") == expected);
}

TEST_CASE("a list that is cut short or is not a list fails", "[api]") {
  const std::string body =
      GENERATE(R"({"metadata":{"resourceVersion":"7"},"items":[{"a":1},{"b")",
               R"({"metadata":{"resourceVersion":"7"},"items":[{"a":}]})", "<html>", "{}", "");
  CAPTURE(body);
  test::FakeApi api;
  api.intercept([&](const Request&) { return page(body); });
  const Listed listed = list(api, {.api = job_kind().api}, [](const Value&) {});
  CHECK(listed.failure.value_or(Response{}).problem() == "the list of jobs cannot be read");
}

TEST_CASE("discovery gives the wanted version, else one that is served", "[api]") {
  const ApiResource old_queues{.group = "kueue.x-k8s.io", .version = "v1beta1", .resource = "localqueues"};
  ApiResource new_queues = old_queues;
  new_queues.version = "v1beta2";
  const ApiResource absent{.group = "ray.io", .version = "v1", .resource = "rayjobs"};
  test::FakeApi api;

  api.serve({old_queues, new_queues});
  CHECK(discover(api, {new_queues, absent}) == std::vector{new_queues});
  api.serve({old_queues});
  CHECK(discover(api, {new_queues, absent}) == std::vector{old_queues});
  CHECK(api.count("GET /apis/ray.io") == 0);

  api.intercept([](const Request& request) {
    return request.path == "/apis" ? std::nullopt : std::optional(Response{.status = 503});
  });
  CHECK_FALSE(discover(api, {new_queues}));
}

TEST_CASE("a problem is told in the API server's words", "[api]") {
  CHECK(Response{.status = 403, .body = R"({"message":"jobs is forbidden"})"}.problem() ==
        "403: jobs is forbidden");
  CHECK(Response{.status = 502, .body = "bad gateway\n"}.problem() == "502: bad gateway");
  CHECK(Response{.status = 500}.problem() == "HTTP 500");
}

}  // namespace queuegate::kube
