#include "queuegate/offline/audit/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "support/builder.hpp"
#include "support/golden.hpp"
#include "support/policy.hpp"

namespace queuegate::test {
namespace {

Builder stored_at(const Builder& manifest, const std::string& name, int minute) {
  return manifest.name(name)
      .with("/metadata/namespace", "team")
      .with("/metadata/uid", name)
      .with("/metadata/creationTimestamp", fmt::format("2027-01-01T00:{:02}:00Z", minute));
}

// A Job as queuegate stamped it, named after its user.
Builder job_of(const std::string& user, int minute, const Strings& groups = {}) {
  const Builder job = stored_at(Builder::job().cpu(1), user, minute).annotation(stamp::user, user);
  return groups.empty() ? job : job.annotation(stamp::groups, encode_groups(groups));
}

// Compares the report with the golden file, and gives its causes: "access-denied: bob; groups-unknown: ann".
std::string audited(const std::string& title, const std::string& draft, const std::vector<Value>& objects) {
  std::vector<Document> documents;
  documents.reserve(objects.size());
  for (const Value& object : objects) {
    documents.push_back({.object = object});
  }
  const offline::Audit audit =
      offline::audit(policy_from(draft), std::move(documents), "", parse_time("2027-01-02").value());
  check_golden("offline", title, offline::audit_text(audit, {}));
  Strings causes;
  for (const offline::AuditCause& cause : audit.causes) {
    Strings names;
    std::ranges::transform(cause.workloads, std::back_inserter(names), &offline::Affected::name);
    causes.push_back(cause.cause + ": " + join(names, " "));
  }
  return join(causes, "; ");
}

}  // namespace

TEST_CASE("audit groups the workloads by effect and cause") {
  const std::string draft =
      main_queue("{defaults: {wallTime: 1h}, limits: [{max: {cpu: 1}}]}") +
      document("Queue", "paused", "{pauseScheduling: true}") +
      document("Rule", "short", "{mode: warn, match: {users: [ann]}, require: {wallTime: {max: 1m}}}");
  CHECK(audited("every effect", draft,
                {job_of("ann", 1), job_of("bob", 2), job_of("cy", 3).no_queue(),
                 job_of("di", 4).queue("paused")}) ==
        "queue-missing: cy; over-limit: bob; held: di; spec.activeDeadlineSeconds: ann; requirement: ann");
}

TEST_CASE("audit gives each destination of a route a line") {
  const std::string draft = main_queue("{routeTo: [short, closed]}") +
                            document("Queue", "short", "{require: {wallTime: {max: 1h}}}") +
                            document("Queue", "closed", "{pauseAdmission: true}");
  CHECK(audited("no route", draft, {job_of("ann", 1)}) == "no-route: ann");
}

TEST_CASE("audit does not deny access for a group that the stamp could not hold") {
  const std::string staff_only = main_queue("{access: {users: [root], groups: [staff]}}");
  CHECK(audited("named from minute 2", staff_only,
                {job_of("ann", 1), job_of("root", 1), job_of("bob", 2, {"staff"}), job_of("cy", 3)}) ==
        "access-denied: cy; groups-unknown: ann");
  const Builder finished =
      job_of("bob", 1, {"staff"}).with("/status/conditions/-", yaml("{type: Complete, status: 'True'}"));
  CHECK(audited("a finished workload is evidence", staff_only, {finished, job_of("cy", 3)}) ==
        "access-denied: cy");
  CHECK(audited("older than queuegate", staff_only, {finished, stored_at(Builder::job(), "old", 3)}) ==
        "groups-unknown: old");
  CHECK(audited("a glob", main_queue("{access: {groups: ['lab-*']}}"),
                {job_of("ann", 1, {"lab-a"}), job_of("bob", 2)}) == "groups-unknown: bob");
  CHECK(audited("it still counts in limits",
                main_queue("{access: {groups: [staff]}, limits: [{max: {jobs: 1}}]}"),
                {job_of("ann", 1), job_of("bob", 2, {"staff"})}) == "over-limit: bob; groups-unknown: ann");
  CHECK(audited("a destination",
                main_queue("{routeTo: [a, b]}") + document("Queue", "a", "{pauseAdmission: true}") +
                    document("Queue", "b", "{access: {groups: [staff]}}"),
                {job_of("ann", 1)}) ==
        "metadata.labels[kueue.x-k8s.io/queue-name]: ann; groups-unknown: ann");
}

TEST_CASE("audit dates the stamps of a child by its owner") {
  const std::string staff_only = main_queue("{access: {groups: [staff]}}");
  const auto cron_job_from = [](int minute) -> Value {
    return stored_at(Builder::cron_job(), "nightly", minute)
        .with(label_pointer("/spec/jobTemplate", queue_label), "main")
        .with(annotation_pointer("/spec/jobTemplate", stamp::user), "ann");
  };
  const Value child = job_of("ann", 9).owned_by(cron_job_from(0));
  const Value evidence = job_of("bob", 5, {"staff"});
  CHECK(audited("an older owner", staff_only, {cron_job_from(1), evidence, child}) ==
        "groups-unknown: nightly ann");
  CHECK(audited("a younger owner", staff_only, {cron_job_from(6), evidence, child}) ==
        "access-denied: nightly ann");
  CHECK(audited("no owner", staff_only, {evidence, child}) == "groups-unknown: ann");
}

TEST_CASE("audit says which limits rules and exemptions depend on an unknown group") {
  const std::vector<Value> jobs{job_of("ann", 1), job_of("bob", 2, {"lab"}), job_of("cy", 3)};
  const std::string limit = "limits: [{per: group, name: lab, max: {jobs: 1}}]";
  const auto rule = [](const std::string& spec) {
    return main_queue() + document("Rule", "r", "{" + spec + "}");
  };
  CHECK(audited("a queue's limit", main_queue("{" + limit + "}"), jobs) == "groups-unknown: ann");
  CHECK(audited("a rule's limit", rule(limit), jobs) == "groups-unknown: ann");
  CHECK(audited("a match", rule("match: {groups: [lab]}, require: {pods: {min: 2}}"), jobs) ==
        "requirement: bob; groups-unknown: ann");
  CHECK(audited("an exception", rule("except: [{groups: [lab]}], require: {pods: {min: 2}}"), jobs) ==
        "requirement: ann cy; groups-unknown: ann");
  CHECK(audited("a rule for another namespace",
                rule("match: {groups: [lab], namespaces: [other]}, require: {pods: {min: 2}}"), jobs)
            .empty());
  const std::string exempt = document("Settings", "site", "{exempt: {groups: [lab]}}");
  CHECK(audited("an exemption", exempt + main_queue("{pauseAdmission: true}"), jobs) ==
        "queue-paused: ann cy; groups-unknown: ann");
  CHECK(audited("an exemption that changes nothing", exempt + main_queue(), jobs).empty());
}

}  // namespace queuegate::test
