#include "queuegate/admission/review.hpp"

#include <catch2/catch_test_macros.hpp>
#include <cstdlib>

#include "queuegate/manifest/files.hpp"
#include "support/toy_cluster.hpp"

namespace queuegate::test {
namespace {

using admission::read_review;

std::string recorded(const std::string& name) {
  const char* root = std::getenv("QUEUEGATE_SOURCE_DIR");
  REQUIRE(root != nullptr);
  return read_file(std::string(root) + "/tests/data/reviews/" + name + ".json");
}

Value response_in(const std::string& answer) { return parse_json(answer).value().copy_at("/response"); }

}  // namespace

TEST_CASE("a review that lacks a part is not read") {
  const Value whole = parse_json(recorded("3-kueue-admits")).value();
  CHECK(read_review(whole.dump()));
  for (const char* part : {"/apiVersion", "/request/uid", "/request/operation", "/request/userInfo",
                           "/request/object", "/request/object/kind", "/request/oldObject"}) {
    CAPTURE(part);
    Value broken = whole;
    broken.erase(part);
    CHECK_FALSE(read_review(broken.dump()));
  }
}

TEST_CASE("the writes of Kueue and the Job controller pass unchanged under any policy") {
  ToyCluster cluster("");
  for (const char* name : {"3-kueue-admits", "4-pod-create", "5-kueue-suspends", "6-pod-finalizer-removed",
                           "7-kueue-restores"}) {
    CAPTURE(name);
    const admission::Review review = read_review(recorded(name)).value();
    CHECK(cluster.engine.validate(review.submission, false).verdict == Verdict::allow);
    CHECK(
        response_in(answer_with_patch(review, cluster.engine.mutate(review.submission).object, {})).dump() ==
        R"({"allowed":true,"uid":")" + review.uid + "\"}");
  }
  CHECK(
      cluster.engine.validate(read_review(recorded("2-create-validate")).value().submission, false).verdict ==
      Verdict::deny);
}

TEST_CASE("a refusal shows its first 100 errors, and counts the rest") {
  const admission::Review review = read_review(recorded("2-create-validate")).value();
  Decision decision{.verdict = Verdict::deny, .findings = Findings(100, {.message = "wrong"})};
  const auto message = [&] {
    return response_in(answer_with_verdict(review, decision))["status"]["message"].str();
  };
  const std::string whole = message();
  CHECK(split(whole, '\n').size() == 101);
  append(decision.findings, {{.message = "also"}, {.severity = Severity::warning}, {.message = "too"}});
  CHECK(message() == whole + "\n  and 2 more");
}

TEST_CASE("a refusal is a 403, or a 429 that only a person's client sleeps on") {
  const admission::Review review = read_review(recorded("2-create-validate")).value();
  Decision decision{.verdict = Verdict::deny,
                    .findings = {{.code = Code::over_limit, .message = "full\n", .fix = "wait"}}};
  const auto status = [&] { return response_in(answer_with_verdict(review, decision)).copy_at("/status"); };
  CHECK(status()["code"].integer() == 403);
  CHECK(status()["message"].text() ==
        "Job nsh-2024-0000-job-: refused\n  over-limit: full\\n\n    fix: wait");
  decision.temporary = true;
  CHECK(status()["code"].integer() == 429);
  CHECK(status()["details"]["retryAfterSeconds"].integer() == 1);
  decision.from_controller = true;
  CHECK_FALSE(status()["details"].exists());
}

TEST_CASE("a warning has no control character, and a patch is base64") {
  const admission::Review review = read_review(recorded("1-create-mutate")).value();
  Value edited = review.submission.object;
  edited.put("a", 1);
  const Value response = response_in(answer_with_patch(
      review, edited, {{.code = Code::changed, .severity = Severity::warning, .message = "a\tb"}}));
  CHECK(response["warnings"].item(0).text() == "changed: a\\x09b");
  CHECK(response["patchType"].text() == "JSONPatch");
  CHECK(response["patch"].text() == "W3sib3AiOiJhZGQiLCJwYXRoIjoiL2EiLCJ2YWx1ZSI6MX1d");
}

}  // namespace queuegate::test
