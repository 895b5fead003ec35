#include <catch2/catch_test_macros.hpp>

#include "queuegate/controller/usage/usage_loop.hpp"
#include "queuegate/controller/usage/usage_reader.hpp"
#include "queuegate/workload/stamps.hpp"
#include "support/fake_api.hpp"
#include "support/toy_cluster.hpp"

namespace queuegate::test {
namespace {

using std::chrono::days;
using std::chrono::hours;

// A replica whose clock starts at 2027-01-10T00:00:00Z, or that much later. An hour of a GPU costs 2.
struct UsageReplica {
  explicit UsageReplica(FakeApi& shared_api, Seconds later = Seconds{0})
      : api(shared_api),
        cluster(main_queue() + document("CostModel", "m", "{prices: {nvidia.com/gpu: 2}}") +
                document("Settings", "site", "{timeZone: Europe/Berlin, accounting: {costModel: m}}")),
        loop(cluster.engine, api, cluster.clock, "own", nullptr) {
    cluster.clock.advance(later);
  }

  // Lets the loop do all that is due, and leaves the clock `span` later.
  void work(Seconds span = Seconds{60}) {
    for (Seconds passed{0}; passed < span; passed += Seconds{1}) {
      loop.step();
      cluster.clock.advance(Seconds{1});
    }
  }

  // "KEY RUNS GPU-HOURS" for each row.
  std::string report(const std::string& key = "user", std::string_view from = "2027-01") {
    const controller::UsageQuery query{.dates = accounting::Dates::parse(from, "2030-01"), .keys = {key}};
    const Value json = controller::read_usage(api, "own", query, cluster.clock.now()).json();
    Strings rows;
    for (const JsonView row : json["rows"].items()) {
      rows.push_back(row[key].str() + " " + row["runs"].scalar() + " " +
                     row["hours"]["nvidia.com/gpu"].str());
    }
    return join(rows, ", ");
  }

  FakeApi& api;
  ToyCluster cluster;
  controller::UsageLoop loop;
};

Value running_job(const UsageReplica& replica, const std::string& name) {
  Value job =
      Builder::job().name(name).gpus(1).wall_time(std::int64_t{200} * 3600).annotation(stamp::user, "alice");
  job.set("/metadata/uid", name);
  job.set("/metadata/creationTimestamp", format_time(replica.cluster.clock.now()));
  job.set("/status/startTime", format_time(replica.cluster.clock.now()));
  return job;
}

std::string recent_path() {
  return kube::path_of(accounting::config_map_resource(), "own",
                       accounting::recent_usage_name(accounting::shard_of_namespace("team")));
}

}  // namespace

TEST_CASE("a run is split at the site's midnights, also when the clocks change, and old days become months") {
  FakeApi api;
  // 2027-03-27T22:00:00Z is an hour before a day of 23 hours begins in Berlin.
  UsageReplica replica(api, days{76} + hours{22});
  const Value job = replica.cluster.store(running_job(replica, "long"));
  replica.work();
  replica.cluster.clock.advance(hours{26} - Seconds{60});
  replica.cluster.finish(job);
  replica.work();
  CHECK(replica.report("day") == "2027-03-27 1 1, 2027-03-28 0 23, 2027-03-29 0 2");

  replica.cluster.clock.advance(days{70});
  replica.work();
  CHECK(replica.report("month") == "2027-03 1 26");
  CHECK_THROWS_AS(replica.report("day"), accounting::DaysNotKept);
  CHECK(api.count("DELETE") == 3);

  replica.cluster.clock.advance(days{730});
  replica.work();
  CHECK(replica.report("month").empty());
}

TEST_CASE("a late watch corrects the end of a run that has been counted further") {
  FakeApi api;
  UsageReplica replica(api);
  Value job = replica.cluster.store(running_job(replica, "late"));
  const Time end = replica.cluster.clock.now() + Seconds{36};
  replica.work(Seconds{100});
  CHECK(replica.report().starts_with("alice 1 0.02"));
  job.set("/status/conditions/-",
          Value::object({{"type", "Failed"}, {"status", "True"}, {"lastTransitionTime", format_time(end)}}));
  replica.cluster.store(job);
  replica.work();
  CHECK(replica.report() == "alice 1 0.01");
  const accounting::Run run = accounting::read_recent_usage(api.get(recent_path()).json()).latest.at(0);
  CHECK(run.outcome == RunOutcome::failed);
  CHECK(run.usage.cost.str() == "0.02");
}

TEST_CASE("a pod that is orphaned after its end is not counted beside its Job") {
  FakeApi api;
  UsageReplica replica(api);
  const Value job = replica.cluster.store(running_job(replica, "owner"));
  Value pod = Builder::pod().name("child").gpus(1).annotation(stamp::user, "alice").owned_by(job);
  pod.set("/status/startTime", job["status"]["startTime"]);
  pod = replica.cluster.store(pod);
  replica.work(Seconds{36});
  pod.set("/status/phase", "Succeeded");
  pod.set("/status/containerStatuses/-/state/terminated/finishedAt",
          format_time(replica.cluster.clock.now()));
  pod = replica.cluster.store(pod);
  replica.cluster.finish(job);
  pod.erase("/metadata/ownerReferences");
  replica.cluster.store(pod);
  replica.work(Seconds{120});
  CHECK(replica.report() == "alice 1 0.01");
}

TEST_CASE("a pod that lost its Job while no replica ran does not have the Job's time counted again") {
  FakeApi api;
  UsageReplica earlier(api);
  const Value job = earlier.cluster.store(running_job(earlier, "owner"));
  earlier.work(Seconds{180});

  UsageReplica replica(api, Seconds{180});
  Value pod = Builder::pod().name("child").gpus(1).annotation(stamp::user, "alice");
  pod.set(label_pointer("", job_uid_label), job["metadata"]["uid"]);
  pod.set("/status/startTime", job["status"]["startTime"]);
  pod = replica.cluster.store(pod);
  replica.work(Seconds{180});
  replica.cluster.remove(pod);
  replica.work(Seconds{120});
  // The Job is counted until the new leader comes to its shard, which takes 2 s.
  CHECK(replica.report() == "alice 2 0.100556");
}

TEST_CASE("more open runs than one packed part holds read back whole") {
  constexpr std::size_t runs = 900;
  accounting::RecentUsage recent;
  for (std::size_t index = 0; index < runs; ++index) {
    const std::string uid = std::to_string(index);
    const accounting::Run run{.subject = {.ns = "team", .kind = "Job", .name = "job-" + uid, .uid = uid}};
    add_open_run(recent.open, {run, std::make_shared<const RunSize>()});
  }
  const accounting::RecentUsage read =
      accounting::read_recent_usage(accounting::write_recent_usage(0, recent));
  CHECK(read.open.size() == runs);
  CHECK(read.open.at("899").subject().name == "job-899");
}

TEST_CASE("the next leader counts what was not stored, and nothing twice") {
  FakeApi api;
  UsageReplica first(api);
  const Value stored_end = first.cluster.store(running_job(first, "stored-end"));
  const Value unstored_end = first.cluster.store(running_job(first, "unstored-end"));
  const Value deleted = first.cluster.store(running_job(first, "deleted-unseen"));
  first.cluster.clock.advance(hours{1});
  first.cluster.finish(stored_end);
  first.work();
  first.cluster.clock.advance(hours{1} - Seconds{60});
  first.cluster.finish(unstored_end);

  UsageReplica second(api, hours{3});
  for (const auto& [key, object] : first.cluster.stored) {
    if (!key.ends_with("deleted-unseen")) {
      second.cluster.store(object);
    }
  }
  second.work();
  // The deleted Job is counted until the first write, two seconds after the takeover.
  CHECK(second.report() == "alice 3 6.000556");
  CHECK(second.loop.stats().runs == 2);

  // The first leader's write now meets the second's, and it must take that in instead of overwriting it.
  first.cluster.remove(deleted);
  first.cluster.clock.advance(hours{2});
  first.work();
  CHECK(first.loop.stats().failures == 1);
  CHECK(first.report() == "alice 3 6.000556");
}

TEST_CASE("usage that cannot be read is left alone until it is repaired") {
  FakeApi api;
  {
    UsageReplica first(api);
    const Value job = first.cluster.store(running_job(first, "before"));
    first.cluster.clock.advance(hours{1});
    first.cluster.finish(job);
    first.work();
  }
  Value stored = api.get(recent_path()).json();
  stored.set("/metadata/namespace", "own");
  stored.set("/data/version", "2");
  api.store(accounting::config_map_resource(), stored);

  UsageReplica second(api, hours{2});
  const Value job = second.cluster.store(running_job(second, "during"));
  second.work();
  second.cluster.clock.advance(hours{2} - Seconds{60});
  second.cluster.finish(job);
  second.work();
  CHECK(second.loop.stats().unreadable == 1);
  CHECK(second.loop.stats().runs == 1);
  CHECK(api.get(recent_path()).json().at("/data/version").text() == "2");

  stored.set("/data/version", "1");
  api.store(accounting::config_map_resource(), stored);
  second.work();
  CHECK(second.report() == "alice 2 3");
  CHECK(second.loop.stats().runs == 1);
}

TEST_CASE("an idle site writes nothing, and a busy one at most two objects in a step") {
  FakeApi api;
  UsageReplica replica(api);
  const auto writes = [&api] { return api.count("POST") + api.count("PUT") + api.count("PATCH"); };
  replica.work();
  CHECK(writes() == 0);
  for (int index = 0; index < 40; ++index) {
    replica.cluster.ns = "team-" + std::to_string(index);
    replica.cluster.store(running_job(replica, replica.cluster.ns));
  }
  replica.work(Seconds{20});
  CHECK(writes() <= 40);
  CHECK(replica.report("queue").starts_with("main 40 "));
}

}  // namespace queuegate::test
