#include "queuegate/server/metrics/metrics.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "queuegate/policy/load/load.hpp"
#include "queuegate/server/metrics/usage.hpp"

namespace queuegate::server {
namespace {

auto has_sample(const std::string& sample) {
  return Catch::Matchers::ContainsSubstring("\nqueuegate_" + sample + "\n");
}

std::string text_of(const Metrics& metrics) {
  Exposition out;
  metrics.write(out);
  return out.text();
}

struct UsageFixture {
  void store(const std::string& ns, const std::string& queue, const std::string& user, std::int64_t cpus) {
    const std::string name = std::to_string(++stored);
    const PodSetRecord pods{
        .count = 1, .per_pod = {{"cpu", Quantity::whole(cpus)}}, .demands = std::make_shared<NodeDemands>()};
    ledger.observe({.kind = "Job",
                    .ns = ns,
                    .name = name,
                    .uid = name,
                    .queue = queue,
                    .user = user,
                    .pods = {pods},
                    .state = WorkloadState::starting});
  }

  Ledger ledger{load_policy(read_documents(R"(
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: "${namespace}-queue"}
spec: {limits: [{per: user, max: {cpu: 10}}, {per: user, name: bob, max: {cpu: 4}}]}
)",
                                           "site.yaml"))
                    .policy,
                system_clock()};
  int stored = 0;
};

}  // namespace

TEST_CASE("label values stay text", "[metrics]") {
  CHECK(metric_labels({{"a", "x\"} 1\n\\"}, {"b", ""}}) == R"(a="x\"} 1\n\\",b="")");
}

TEST_CASE("a decision is counted once, under the code that explains it", "[metrics]") {
  const Finding changed{.code = Code::changed, .severity = Severity::warning};
  Metrics metrics;
  metrics.count_decision({.verdict = Verdict::allow, .findings = {changed}});
  metrics.count_decision({.verdict = Verdict::hold, .findings = {changed, {Code::held, Severity::warning}}});
  metrics.count_decision(
      {.verdict = Verdict::deny, .findings = {changed, {Code::no_flavor}, {Code::requirement}}});
  metrics.count_decision({.verdict = Verdict::deny, .findings = {{Code::over_limit}}, .temporary = true});
  metrics.count_decision({.verdict = Verdict::skip});

  const std::string text = text_of(metrics);
  CHECK_THAT(text, has_sample(R"(decisions_total{verdict="allow",code="none"} 1)"));
  CHECK_THAT(text, has_sample(R"(decisions_total{verdict="hold",code="held"} 1)"));
  CHECK_THAT(text, has_sample(R"(decisions_total{verdict="deny",code="no-flavor"} 1)"));
  CHECK_THAT(text, !has_sample(R"(decisions_total{verdict="deny",code="requirement"} 1)"));
  CHECK_THAT(text, has_sample(R"(decisions_total{verdict="retry",code="over-limit"} 1)"));
  CHECK_THAT(text, has_sample(R"(decisions_total{verdict="skip",code="none"} 1)"));
  CHECK_THAT(text, has_sample(R"(findings_total{code="changed",severity="warning"} 3)"));
  CHECK_THAT(text, has_sample(R"(findings_total{code="requirement",severity="error"} 1)"));
}

TEST_CASE("a histogram's buckets add up, and include their bound", "[metrics]") {
  Metrics metrics;
  for (const Seconds wait : {Seconds{1}, Seconds{2}, Seconds{1000000}}) {
    metrics.count_release(wait);
  }
  const std::string text = text_of(metrics);
  CHECK_THAT(text, has_sample(R"(wait_duration_seconds_bucket{le="1"} 1)"));
  CHECK_THAT(text, has_sample(R"(wait_duration_seconds_bucket{le="604800"} 2)"));
  CHECK_THAT(text, has_sample(R"(wait_duration_seconds_bucket{le="+Inf"} 3)"));
  CHECK_THAT(text, has_sample("wait_duration_seconds_sum 1000003"));
  CHECK_THAT(text, has_sample("wait_duration_seconds_count 3"));
}

TEST_CASE_METHOD(UsageFixture, "a limit per user shows its fullest account and no name", "[metrics]") {
  store("a", "a-queue", "alice", 5);
  store("a", "a-queue", "bob", 3);
  store("a", "made-up", "bob", 1);
  const std::string text = UsageMetrics(ledger).text();
  const std::string labels =
      R"({queue="a-queue",rule="",per="user",flavor="",resource="cpu",when_exceeded="reject"})";
  CHECK_THAT(text, has_sample("limit_usage" + labels + " 3") && has_sample("limit_max" + labels + " 4"));
  CHECK_THAT(text, has_sample(R"(workloads{queue="a-queue",state="released"} 2)"));
  CHECK_THAT(text,
             !Catch::Matchers::ContainsSubstring("bob") && !Catch::Matchers::ContainsSubstring("made-up"));
}

TEST_CASE_METHOD(UsageFixture, "templated queues cannot make series without bound", "[metrics]") {
  for (std::size_t index = 0; index < most_series_per_metric + 3; ++index) {
    const std::string ns = "team" + std::to_string(index);
    store(ns, ns + "-queue", "alice", 1);
  }
  // Three queues, and the limit of each.
  CHECK(UsageMetrics(ledger).text().ends_with("\nqueuegate_omitted_series 6\n"));
}

}  // namespace queuegate::server
