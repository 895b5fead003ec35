#include "decide/rows.hpp"
#include "queuegate/policy/lint/lint.hpp"
#include "queuegate/policy/model/routes.hpp"

namespace queuegate::test {

namespace {

std::string routing_site() {
  return document("Flavor", "x86", "{nodeLabels: {x86: 'true'}}") +
         document("Flavor", "x86-64", "{nodeLabels: {x86-64: 'true'}}") +
         main_queue("{routeTo: [short, long, wide], defaults: {wallTime: 10m}}") +
         document("Queue", "short",
                  "{routeOnly: true, flavors: [x86], defaults: {ttl: 1h}, require: {wallTime: {max: 24h}}, "
                  "limits: [{max: {jobs: 1}}]}") +
         document("Queue", "long", "{flavors: [x86], require: {wallTime: {greaterThan: 24h}}}") +
         document("Queue", "wide", "{flavors: [x86-64], require: {wallTime: {max: 24h}}}");
}

}  // namespace

TEST_CASE("the first destination that takes a workload wins, and a loser's edits are dropped") {
  ToyCluster cluster(routing_site());
  CHECK(cluster.dry_run(job().wall_time(86400)).decision.queue == "short");
  CHECK(cluster.dry_run(job().selector("x86-64", "true")).decision.queue == "wide");
  CHECK(cluster.dry_run(job().term("{key: x86-64, operator: Exists}")).decision.queue == "wide");
  const Admitted routed = cluster.dry_run(job().wall_time(86401));
  CHECK(label_of(routed.object, queue_label) == "long");
  CHECK(annotation_of(routed.object, stamp::routed_from) == "main");
  CHECK_FALSE(routed.object.at("/spec/ttlSecondsAfterFinished").exists());

  const Admitted first = cluster.create(job().name("first"));
  CHECK(first.object.at("/spec/activeDeadlineSeconds").integer() == 600);
  const Admitted spilled = cluster.dry_run(first.changed("/metadata/name", "exported"));
  CHECK(spilled.decision.queue == "wide");
  CHECK(spilled.pod_spec()["nodeSelector"].dump() == R"({"x86-64":"true"})");
}

TEST_CASE("no-route gives each destination's reasons") {
  const std::string text =
      ToyCluster(routing_site()).dry_run(job().wall_time(90000).selector("x86-64", "true")).text();
  CHECK_THAT(text, ContainsSubstring("no-route: no destination of queue main takes the Job:\n      short: "));
  CHECK_THAT(text, ContainsSubstring("\n      long: no-flavor: "));
  CHECK_THAT(text, ContainsSubstring("\n      wide: requirement: the wall time is 25h"));
}

TEST_CASE("lint warns exactly when a route has a destination that a decision does not try") {
  // The route is main -> [elsewhere, inner -> [main, closed...], open]. Of these, elsewhere and main do not
  // count.
  for (const int destinations : {most_destinations, most_destinations + 1}) {
    std::string policy = main_queue("{namespaces: [team], routeTo: [elsewhere, inner, open]}") +
                         document("Queue", "elsewhere", "{namespaces: [other]}") + document("Queue", "open");
    Strings closed;
    while (std::ssize(closed) < destinations - 2) {
      closed.push_back("closed-" + std::to_string(closed.size()));
      policy += document("Queue", closed.back(), "{pauseAdmission: true}");
    }
    policy += document("Queue", "inner", "{routeTo: [main, " + join(closed, ", ") + "]}");
    const Problems problems = lint_policy(*policy_from(policy), Time());
    const bool warns = std::ranges::any_of(problems, [](const Problem& problem) {
      return problem.message.starts_with("the queue main has more destinations");
    });
    CHECK(warns == (destinations > most_destinations));
    CHECK(ToyCluster(policy).dry_run(job()).decision.queue == (warns ? "" : "open"));
  }
}

TEST_CASE("a cycle of routes ends") {
  check_rows(main_queue("{routeTo: [back]}") + document("Queue", "back", "{routeTo: [main]}"),
             {{"round", job(), "no-route"}});
}

}  // namespace queuegate::test
