#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "engine_site.hpp"

namespace queuegate::test {

namespace {

std::string two_flavors(const std::string& first) {
  return document("Flavor", first,
                  "{nodeLabels: {speed: fast}, tolerations: [{key: fast, operator: Exists}]}") +
         document("Flavor", "slow", "{nodeLabels: {speed: slow}}") +
         main_queue(
             "{flavors: [" + first + ", slow], limits: [{flavor: " + first +
             ", max: {jobs: 1}, whenExceeded: wait}, {flavor: slow, max: {jobs: 1}, whenExceeded: wait}]}");
}

// Tries the plan's releases in order, as the release loop does. Those in `broken` fail.
Strings try_releases(ToyCluster& cluster, const std::string& broken, int& failures) {
  Strings started;
  const PlanPtr plan = cluster.engine.schedule();
  for (const RecordPtr& planned : plan->releases) {
    const Release release = cluster.engine.begin_release(*planned, cluster.stored.at(planned->key()));
    REQUIRE(release);
    if (planned->ns == broken) {
      ++failures;
      cluster.engine.release_finished(*planned, ReleaseOutcome::unavailable, "500");
      break;
    }
    cluster.ns = planned->ns;
    cluster.store(release.object);
    cluster.engine.release_finished(*planned, ReleaseOutcome::stored, "");
    started.push_back(planned->name);
  }
  return started;
}

}  // namespace

TEST_CASE("a release moves the flavor by itself, and mutation leaves the release as it is") {
  ToyCluster cluster(two_flavors("fast"));
  Value second;
  for (const char* name : {"first", "second", "third"}) {
    second = cluster.create(cpu_job(name)).object;
  }
  cluster.release_all();
  cluster.finish(cluster.stored.at("Job/team/second"));
  const RecordPtr planned = cluster.engine.schedule()->releases.at(0);
  const Value held = cluster.stored.at("Job/team/third");
  REQUIRE(annotation_of(held, stamp::flavors) == "fast");

  const Release release = cluster.engine.begin_release(*planned, held);
  CHECK(annotation_of(release.object, stamp::flavors) == "slow");
  CHECK(release.object.at("/spec/template/spec/nodeSelector").dump() == R"({"speed":"slow"})");
  CHECK_FALSE(release.object.at("/spec/template/spec/tolerations").exists());
  CHECK(cluster.mutate(release.object, {}, held).object.dump() == release.object.dump());

  // A release that the engine does not know of, as after a failover, is undone whole.
  cluster.engine.release_finished(*planned, ReleaseOutcome::refused, "403");
  CHECK(cluster.mutate(release.object, {}, held).object.dump() == held.dump());
}

TEST_CASE("a renamed flavor keeps its workloads") {
  ToyCluster cluster(two_flavors("fast"));
  for (const char* name : {"a", "b", "c", "d"}) {
    cluster.create(cpu_job(name).selector("speed", "fast"));
  }
  REQUIRE(names_of(cluster.release_all()) == Strings{"a"});
  cluster.set_policy(two_flavors("quick"));
  CHECK(cluster.release_all().empty());
  cluster.finish(cluster.stored.at("Job/team/a"));
  CHECK(names_of(cluster.release_all()) == Strings{"b"});
}

TEST_CASE("a held workload whose flavor is gone moves or waits") {
  ToyCluster cluster(two_flavors("fast"));
  cluster.create(cpu_job("fixed").selector("speed", "fast"));
  cluster.set_policy(document("Flavor", "slow", "{nodeLabels: {speed: slow}}") +
                     main_queue("{flavors: [slow]}"));
  CHECK(cluster.release_all().empty());
  CHECK(cluster.engine.plan()->waiting.at(0).reason.message == "queue main no longer offers its flavor fast");
}

TEST_CASE("a Rule's limit holds the workloads of a queue that is forgotten") {
  const std::string rule = document("Rule", "all", waiting_limit(1));
  ToyCluster cluster(main_queue() + rule);
  cluster.create(cpu_job("a"));
  cluster.create(cpu_job("b"));
  cluster.set_policy(rule);
  CHECK(cluster.engine.schedule()->releases.size() == 1);
}

TEST_CASE("a plan is not carried out under a newer policy") {
  ToyCluster cluster(main_queue(waiting_limit(1)));
  const Value held = cluster.create(cpu_job("a")).object;
  const RecordPtr planned = cluster.engine.schedule()->releases.at(0);
  cluster.set_policy(main_queue("{pauseScheduling: true}"));
  CHECK_FALSE(cluster.engine.begin_release(*planned, held));
}

TEST_CASE("a release stays charged unless it is known not to be stored") {
  const auto [outcome, pending] =
      GENERATE(table<ReleaseOutcome, std::size_t>({{ReleaseOutcome::refused, 0},
                                                   {ReleaseOutcome::unavailable, 0},
                                                   {ReleaseOutcome::unknown, 1},
                                                   {ReleaseOutcome::conflict, 1}}));
  ToyCluster cluster(main_queue(waiting_limit(1)));
  const Value held = cluster.create(cpu_job("a")).object;
  const RecordPtr planned = cluster.engine.schedule()->releases.at(0);
  REQUIRE(cluster.engine.begin_release(*planned, held));
  cluster.engine.release_finished(*planned, outcome, "no");
  CHECK(cluster.engine.ledger().counts().pending_charges == pending);
}

TEST_CASE("failing releases in one namespace hold up another only for a few tries") {
  ToyCluster cluster(main_queue(waiting_limit(2)));
  for (int index = 0; index < 20; ++index) {
    cluster.create(cpu_job("stuck-" + std::to_string(index)));
  }
  cluster.ns = "other";
  cluster.create(cpu_job("elsewhere"));
  int failures = 0;
  while (try_releases(cluster, "team", failures).empty()) {
    REQUIRE(failures <= 4);
  }
  CHECK(failures == 4);

  // The namespace gets one try a second, and starts again when its releases work.
  cluster.clock.advance(Seconds{1});
  try_releases(cluster, "team", failures);
  try_releases(cluster, "team", failures);
  CHECK(failures == 5);
  cluster.clock.advance(Seconds{1});
  CHECK(try_releases(cluster, "", failures).size() == 1);
}

TEST_CASE("scheduling each arrival alone releases what a whole pass would") {
  const std::string policy = main_queue(
      "{limits: [{max: {cpu: 6}, whenExceeded: wait}, {per: user, max: {cpu: 4}, whenExceeded: wait}]}");
  ToyCluster whole(policy);
  ToyCluster alone(policy);
  Strings released;
  int index = 0;
  for (const auto& [user, cpus] :
       {std::pair{"ann", 3}, {"ann", 2}, {"bob", 4}, {"bob", 2}, {"ann", 1}, {"eve", 1}}) {
    const Value held = whole.create(cpu_job(std::to_string(++index), cpus), {.user = user}).object;
    if (const RecordPtr planned = alone.engine.schedule_arrival(held)) {
      released.push_back(planned->name);
    }
  }
  CHECK(released == Strings{"1", "4", "5"});
  CHECK(names_of(whole.release_all()) == released);
}

}  // namespace queuegate::test
