#include "queuegate/manifest/defaults.hpp"

#include <catch2/catch_test_macros.hpp>

#include "queuegate/manifest/document.hpp"

namespace queuegate {
namespace {

Value defaulted(const std::string& yaml) {
  Value object = read_documents(yaml, "f").documents.at(0).object;
  apply_server_defaults(object);
  return object;
}

Value defaulted_job(const std::string& rest) { return defaulted("apiVersion: batch/v1\nkind: Job\n" + rest); }

TEST_CASE("a Job gets completions only if it has no parallelism") {
  CHECK(defaulted_job("spec: {}").at("/spec/completions").integer() == 1);
  CHECK(defaulted_job("spec: {completions: 4}").at("/spec/parallelism").integer() == 1);
  CHECK_FALSE(defaulted_job("spec: {parallelism: 4}").at("/spec/completions").exists());
}

TEST_CASE("a Job's retries depend on backoffLimitPerIndex") {
  CHECK(defaulted_job("spec: {backoffLimit: null}").at("/spec/backoffLimit").integer() == 6);
  CHECK(defaulted_job("spec: {backoffLimitPerIndex: 1}").at("/spec/backoffLimit").integer() == 2147483647);
}

TEST_CASE("only a Job with no labels inherits its template's") {
  const std::string spec = "spec: {template: {metadata: {labels: {a: null}}}}\n";
  CHECK(defaulted_job(spec).at("/metadata/labels").dump() == R"({"a":""})");
  CHECK(defaulted_job(spec + "metadata: {labels: {b: c}}").at("/metadata/labels").dump() == R"({"b":"c"})");
}

TEST_CASE("limits stand in for requests in a Pod, not in a template") {
  const std::string spec =
      "{containers: [{resources: {requests: {cpu: 0}, limits: {cpu: 1.5, memory: 1Gi}}}]}";
  CHECK(defaulted("apiVersion: v1\nkind: Pod\nspec: " + spec).at("/spec/containers/0/resources").dump() ==
        R"({"limits":{"cpu":"1500m","memory":"1Gi"},"requests":{"cpu":"0","memory":"1Gi"}})");
  CHECK(defaulted_job("spec: {template: {spec: " + spec + "}}")
            .at("/spec/template/spec/containers/0/resources/requests")
            .dump() == R"({"cpu":"0"})");
}

TEST_CASE("other kinds and wrong types are left alone") {
  CHECK(defaulted("apiVersion: x/v1\nkind: Job\nspec: {a: null}")["spec"].dump() == R"({"a":null})");
  CHECK(defaulted_job("spec: [1]")["spec"].dump() == "[1]");
}

}  // namespace
}  // namespace queuegate
