#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "engine_site.hpp"
#include "queuegate/ledger/spend/checkpoint.hpp"
#include "queuegate/manifest/files.hpp"

namespace queuegate::test {

namespace {

// One CPU costs 1 a second.
std::string budget_site(const std::string& budget) {
  return main_queue("{budget: pool}") + document("CostModel", "seconds", "{prices: {cpu: 3600}}") +
         document("Budget", "pool", "{costModel: seconds, " + budget + "}");
}

std::string spent(ToyCluster& cluster) {
  const SpendCheckpoint spend = cluster.engine.spend().checkpoint();
  return spend.balances.empty() ? "0" : spend.balances.front().windows.front().spent.str();
}

Value with_times(Value job, Time start, std::optional<Time> end = {}) {
  job.set("/status/startTime", format_time(start));
  if (end) {
    job.set(
        "/status/conditions/-",
        Value::object({{"type", "Complete"}, {"status", "True"}, {"lastTransitionTime", format_time(*end)}}));
  }
  return job;
}

void run_for(ToyCluster& cluster, int seconds) {
  const Time start = cluster.clock.now();
  const Value job =
      cluster.store(with_times(cluster.create(cpu_job("old").wall_time(seconds)).object, start));
  cluster.clock.advance(Seconds{seconds});
  cluster.finish(job);
}

}  // namespace

TEST_CASE("a resume is a new start, even if the watch has not brought the suspension") {
  ToyCluster cluster(budget_site("windows: [{amount: 100}]"));
  Value job =
      cluster.store(with_times(cluster.create(cpu_job("a").wall_time(100)).object, cluster.clock.now()));
  cluster.clock.advance(Seconds{50});
  Value suspended = job;
  suspended.set("/spec/suspend", true);
  suspended.set("/metadata/generation", 2);
  suspended.set("/metadata/resourceVersion", "unseen");
  job.set("/metadata/generation", 3);
  CHECK(cluster.validate(job, {}, suspended).verdict == Verdict::deny);
}

TEST_CASE("a Job cannot grow past its budget while one of its pods is being replaced") {
  ToyCluster cluster(budget_site("windows: [{amount: 100}]"));
  Admitted job = cluster.create(cpu_job("a").with("/spec/completions", 2).wall_time(100));
  SECTION("by the Job's status") {
    job.object.set("/status/active", 1);
    job.object.set("/status/terminating", 1);
    job.object = cluster.store(job.object);
  }
  SECTION("by the pods") {
    cluster.store(pod_of(job.object, "a-1"));
    cluster.store(pod_of(job.object, "a-2"));
  }

  CHECK(cluster.update(job.changed("/spec/parallelism", 2)).codes() == "over-budget");
}

TEST_CASE("the line is looked at again when a budget starts") {
  ToyCluster cluster(main_queue("{budget: pool, pauseScheduling: true}") +
                     document("CostModel", "seconds", "{prices: {cpu: 3600}}") +
                     document("Budget", "pool", "{costModel: seconds, windows: [{amount: 100}]}"));
  REQUIRE(cluster.create(cpu_job("a").wall_time(100)).allowed());
  cluster.set_policy(budget_site("start: 2027-01-10T00:00:20Z, windows: [{amount: 100}]"));
  CHECK(cluster.release_all().empty());
  CHECK(cluster.engine.plan()->wake_at == parse_time("2027-01-10T00:00:20Z"));
}

TEST_CASE("spend follows a Job's own start and end, however late the watch is") {
  ToyCluster cluster(budget_site("windows: [{amount: 1000}]"));
  const Time start = cluster.clock.now();
  const Value job =
      cluster.admit(cpu_job("a").parallelism(2).with("/spec/completions", 2).wall_time(100)).object;
  Value finished = with_times(job, start, start + Seconds{3});
  finished.set("/status/succeeded", 2);
  SECTION("only the end is late") {
    cluster.store(with_times(job, start));
    cluster.clock.advance(Seconds{20});
  }
  SECTION("a list brings only the finished Job") { cluster.clock.advance(Seconds{20}); }
  SECTION("every event is late") {
    cluster.clock.advance(Seconds{20});
    cluster.store(job);
    cluster.store(with_times(job, start));
  }
  cluster.store(finished);
  CHECK(spent(cluster) == "6");
  cluster.store(finished);
  CHECK(spent(cluster) == "6");
}

TEST_CASE("a late start or end takes nothing back that was charged at another price") {
  const bool is_start = GENERATE(true, false);
  CAPTURE(is_start);
  const std::string budget = document("Budget", "pool", "{costModel: seconds, windows: [{amount: 10000}]}");
  ToyCluster cluster(budget_site("windows: [{amount: 10000}]"));
  run_for(cluster, 100);
  const Time created = cluster.clock.now();
  const Value job = cluster.admit(cpu_job("a").wall_time(100)).object;
  cluster.store(is_start ? job : with_times(job, created));
  cluster.clock.advance(Seconds{10});
  cluster.set_policy(main_queue("{budget: pool}") + budget +
                     document("CostModel", "seconds", "{prices: {cpu: 36000}}"));
  cluster.clock.advance(Seconds{2});
  REQUIRE(spent(cluster) == "130");

  cluster.store(is_start ? with_times(job, cluster.clock.now()) : with_times(job, created, created));
  CHECK(spent(cluster) == "110");
}

TEST_CASE("a new leader charges a Job once if the Job reported its start after the checkpoint") {
  const bool has_ended = GENERATE(true, false);
  CAPTURE(has_ended);
  ToyCluster cluster(budget_site("windows: [{amount: 1000}]"));
  Value job = cluster.create(cpu_job("a").wall_time(100)).object;
  const SpendCheckpoint checkpoint = cluster.engine.spend().checkpoint();
  cluster.clock.advance(Seconds{5});
  job = cluster.store(with_times(job, cluster.clock.now()));
  cluster.clock.advance(Seconds{30});
  if (has_ended) {
    cluster.finish(job);
  }
  cluster.engine.spend().restore({checkpoint});
  CHECK(spent(cluster) == "30");
}

TEST_CASE("a new leader charges no more for a Job that was suspended before it reported a start") {
  ToyCluster cluster(budget_site("windows: [{amount: 1000}]"));
  const Admitted job = cluster.create(cpu_job("a").wall_time(100));
  const SpendCheckpoint checkpoint = cluster.engine.spend().checkpoint();
  cluster.clock.advance(Seconds{2});
  REQUIRE(cluster.update(job.changed("/spec/suspend", true)).allowed());
  cluster.clock.advance(Seconds{30});
  cluster.engine.spend().restore({checkpoint});
  CHECK(spent(cluster) == "2");
}

TEST_CASE("a running Job that is given a queue spends from then on") {
  ToyCluster cluster(budget_site("windows: [{amount: 1000}]"));
  Value job = cluster.store(with_times(cpu_job("a").no_queue().wall_time(100), cluster.clock.now()));
  cluster.clock.advance(Seconds{50});
  job.set(label_pointer("", queue_label), "main");
  REQUIRE(cluster.update(job).allowed());
  cluster.clock.advance(Seconds{10});
  CHECK(spent(cluster) == "10");
}

TEST_CASE("a refusal says when a pod that has lost its Job is promised the rest of a budget") {
  ToyCluster cluster(budget_site("windows: [{amount: 100}]"));
  const Value job = cluster.create(cpu_job("a").wall_time(10)).object;
  const Value pod = cluster.store(pod_of(job, "a-1"));
  cluster.remove(job);
  CHECK(cluster.dry_run(cpu_job("b").wall_time(10)).decision.findings.at(0).message ==
        "it may cost 10, but budget pool has 0 of 100 left and never resets (0 spent, the rest promised to "
        "unfinished work that has no wall time)");

  cluster.remove(pod);
  CHECK(cluster.dry_run(cpu_job("b").wall_time(101))
            .decision.findings.at(0)
            .message.ends_with("(0 spent, 0 promised to unfinished work)"));
}

TEST_CASE("an edit of a budget keeps the spend that may lie in the new period") {
  const auto [edited, kept] = GENERATE(table<std::string, std::string>({
      {"start: 2027-01-02, windows: [{amount: 100}]", "10"},
      {"start: 2027-01-01, windows: [{duration: 720h, amount: 100}]", "10"},
      {"start: 2027-01-10T00:00:10Z, windows: [{amount: 100}]", "0"},
  }));
  CAPTURE(edited);
  ToyCluster cluster(budget_site("start: 2027-01-01, windows: [{amount: 100}]"));
  run_for(cluster, 10);
  cluster.clock.advance(Seconds{5});
  cluster.set_policy(budget_site(edited));
  CHECK(spent(cluster) == kept);
}

TEST_CASE("a start that is moved to the future by mistake can be moved back") {
  const std::string policy = budget_site("start: 2027-01-01, windows: [{amount: 100}]");
  ToyCluster cluster(policy);
  run_for(cluster, 10);
  cluster.set_policy(budget_site("start: 2037-01-01, windows: [{amount: 100}]"));
  cluster.clock.advance(Seconds{5});
  cluster.set_policy(policy);
  CHECK(spent(cluster) == "10");
}

TEST_CASE("nothing starts before a budget's start") {
  const std::string window = GENERATE("{amount: 100}", "{duration: 1h, amount: 100}");
  const std::string budget = "start: 2027-01-10T02:00:00Z, windows: [" + window + "]";
  SECTION("a budget that rejects") {
    ToyCluster cluster(budget_site(budget));
    CHECK(cluster.create(cpu_job("a").wall_time(10)).text() ==
          "  over-budget: budget pool starts only at 2027-01-10T02:00:00Z\n"
          "    fix: submit it again then, or use another queue\n");
  }
  SECTION("a budget that waits") {
    ToyCluster cluster(budget_site(budget + ", whenExceeded: wait"));
    CHECK(cluster.create(cpu_job("a").wall_time(10)).codes() == "held");
    CHECK(cluster.release_all().empty());
    CHECK(cluster.engine.forecast()->waiting.at(0).estimated_start == parse_time("2027-01-10T02:00:00Z"));
    cluster.clock.advance(std::chrono::hours{2});
    CHECK(cluster.release_all().size() == 1);
  }
}

TEST_CASE("a queue that is removed with its budget drains under that budget") {
  ToyCluster cluster(budget_site("whenExceeded: wait, windows: [{amount: 25}]"));
  for (const char* name : {"a", "b", "c"}) {
    cluster.create(cpu_job(name).wall_time(10));
  }
  // The second load is what a later edit, or a restart, makes of the first.
  for (int load = 0; load < 2; ++load) {
    cluster.set_policy(document("Queue", "other"), draining(cluster));
  }
  CHECK(names_of(cluster.release_all()) == Strings{"a", "b"});
}

TEST_CASE("the checkpoints that release 0.1.0 wrote open whole") {
  const char* root = std::getenv("QUEUEGATE_SOURCE_DIR");  // NOLINT(concurrency-mt-unsafe)
  const std::string path =
      std::string(root == nullptr ? "." : root) + "/tests/data/spend-v1/checkpoints.json";
  const Value stored = parse_json(read_file(path)).value_or(Value());
  std::vector<SpendCheckpoint> checkpoints;
  for (const JsonView config_map : stored["items"].items()) {
    checkpoints.push_back(read_checkpoint(config_map).checkpoint.value_or(SpendCheckpoint()));
  }
  ToyCluster cluster(
      budget_site("windows: [{duration: 30d, amount: 100}]") +
      document("Budget", "personal",
               "{costModel: seconds, per: user, windows: [{duration: 24h, amount: 30}, {amount: 4810}]}"));
  cluster.clock.advance(std::chrono::hours{12});
  cluster.engine.spend().restore(checkpoints);
  std::map<std::string, std::string> spend;
  for (const SpendBalance& balance : cluster.engine.spend().checkpoint().balances) {
    for (const WindowSpend& window : balance.windows) {
      spend[budget_account(balance.budget, balance.subject)] += window.spent.str() + " ";
    }
  }
  CHECK(spend == std::map<std::string, std::string>{{"personal/alice", "11.830176 4799.999722223 "},
                                                    {"personal/zoë \"z\"", "0 0.000000001 "},
                                                    {"pool/", "88 "}});
}

}  // namespace queuegate::test
