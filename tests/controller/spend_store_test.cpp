#include "queuegate/controller/store/spend_store.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "queuegate/ledger/spend/checkpoint.hpp"
#include "queuegate/policy/load/load.hpp"
#include "small_site.hpp"

namespace queuegate::controller {
namespace {

PolicyPtr cpu_second_policy(const std::string& budget = "pool") {
  return load_policy(read_documents(queue_document("main", "{budget: " + budget + "}") + R"(
apiVersion: queuegate.io/v1
kind: CostModel
metadata: {name: seconds}
spec: {prices: {cpu: 3600}}
---
apiVersion: queuegate.io/v1
kind: Budget
metadata: {name: )" + budget + R"(}
spec: {costModel: seconds, per: user, windows: [{duration: 24h, amount: 100000}]}
)",
                                    "policy.yaml"))
      .policy;
}

struct SpendSite {
  test::FakeApi api;
  ManualClock clock{site_epoch};
  std::string name = checkpoint_name(shard_of("pool/alice"));
  std::string path = "/api/v1/namespaces/own/configmaps/" + name;

  std::string spoil(const char* key) {
    Value map = api.get(path).json();
    map.set(std::string("/data/") + key, "2");
    return api.put(path, map).body;
  }
};

// One leader's engine and store.
struct SpendLeader {
  Engine engine;
  SpendStats stats;
  bool leads = true;
  SpendStore store;

  explicit SpendLeader(SpendSite& site, int running_cpus = 0, const std::string& budget = "pool")
      : engine(cpu_second_policy(budget), site.clock),
        store(site.api, site.clock, engine, "own", [this] { return leads; }, stats) {
    REQUIRE(store.load());
    if (running_cpus > 0) {
      engine.observe(stored_job("job", running_cpus));
    }
    store.restore();
    store.keep();
  }

  std::string spent() {
    const auto balances = engine.spend().checkpoint().balances;
    return balances.empty() ? "0" : balances.front().windows.front().spent.str();
  }
  [[nodiscard]] std::string why_unknown() const {
    return engine.ledger().assess(job_record(*engine.policy(), stored_job("new", 1))).unknown_spend;
  }
};

}  // namespace

TEST_CASE_METHOD(SpendSite, "spend outlives its Job and its leader, and is counted once", "[spend]") {
  const SpendLeader crashed(*this, 2);
  clock.advance(Seconds{10});
  SpendLeader second(*this, 2);
  CHECK(second.spent() == "20");
  clock.advance(Seconds{5});
  second.engine.forget(stored_job("job", 2));
  second.store.keep();
  clock.advance(Seconds{100});
  CHECK(SpendLeader(*this).spent() == "30");
}

TEST_CASE_METHOD(SpendSite, "a Job that vanished while nobody led is charged until somebody does",
                 "[spend]") {
  const SpendLeader crashed(*this, 2);
  clock.advance(Seconds{10});
  CHECK(SpendLeader(*this).spent() == "20");
  clock.advance(Seconds{10});
  CHECK(SpendLeader(*this).spent() == "20");
}

TEST_CASE_METHOD(SpendSite, "a checkpoint is written for a change and every minute, and not in between",
                 "[spend]") {
  SpendLeader leader(*this, 2);
  CHECK(api.count("POST") == checkpoint_shards);
  clock.advance(Seconds{30});
  leader.engine.set_policy(cpu_second_policy());
  leader.store.keep();
  CHECK(api.count("PUT") == 0);
  clock.advance(Seconds{30});
  leader.store.keep();
  CHECK(api.count("PUT") == checkpoint_shards);
  CHECK(api.get(path).json()["data"]["time"].text() == format_time(clock.now()));
}

TEST_CASE_METHOD(SpendSite, "a deposed leader does not write over its successor", "[spend]") {
  SpendLeader deposed(*this, 2);
  clock.advance(Seconds{10});
  const SpendLeader successor(*this);
  const std::string written = api.get(path).body;
  deposed.store.flush();
  deposed.leads = false;
  deposed.store.flush();
  CHECK(api.get(path).body == written);
  CHECK(deposed.stats.write_failures == checkpoint_shards);
}

TEST_CASE_METHOD(SpendSite, "a checkpoint that cannot be read stops its accounts and is left alone",
                 "[spend]") {
  const char* key = GENERATE("version", "accounts");
  const SpendLeader first(*this, 2);
  Value good = api.get(path).json();
  const std::string spoilt = spoil(key);
  clock.advance(Seconds{10});

  SpendLeader second(*this);
  second.store.flush();
  CHECK(second.why_unknown().find(name) != std::string::npos);
  CHECK(second.stats.unreadable == 1);
  CHECK(api.get(path).body == spoilt);

  clock.advance(Seconds{5});
  SECTION("until it is restored") {
    good.set("/metadata/resourceVersion", api.get(path).json()["metadata"]["resourceVersion"]);
    api.put(path, good);
    second.store.keep();
    CHECK(second.spent() == "30");
  }
  SECTION("or deleted") {
    api.remove(path);
    second.store.keep();
    CHECK(second.spent() == "0");
  }
  CHECK(second.why_unknown().empty());
}

TEST_CASE_METHOD(SpendSite, "a checkpoint that a newer version writes under a leader is not overwritten",
                 "[spend]") {
  SpendLeader leader(*this, 2);
  const std::string spoilt = spoil("version");
  leader.store.flush();
  leader.store.flush();
  CHECK(api.get(path).body == spoilt);
  CHECK(leader.stats.unreadable == 1);
}

TEST_CASE_METHOD(SpendSite, "a checkpoint that is damaged under a leader is written again", "[spend]") {
  SpendLeader leader(*this, 2);
  spoil("accounts");
  clock.advance(Seconds{10});
  leader.store.flush();
  leader.store.flush();
  CHECK(leader.why_unknown().empty());
  CHECK(SpendLeader(*this).spent() == "20");
}

TEST_CASE_METHOD(SpendSite, "a renamed budget is not charged for old Jobs after a restart", "[spend]") {
  SpendLeader leader(*this, 2);
  clock.advance(Seconds{10});
  Value finished = stored_job("job", 2);
  finished.set("/status/conditions/-", Value::object({{"type", "Complete"},
                                                      {"status", "True"},
                                                      {"lastTransitionTime", format_time(clock.now())}}));
  leader.engine.observe(finished);
  leader.store.keep();
  leader.engine.set_policy(cpu_second_policy("renamed"));
  leader.store.keep();

  clock.advance(Seconds{10});
  SpendLeader next(*this, 0, "renamed");
  next.engine.observe(finished);
  next.store.restore();
  const SpendCheckpoint spend = next.engine.spend().checkpoint();
  REQUIRE(spend.balances.size() == 1);
  CHECK(spend.balances.front().budget == "pool");
}

TEST_CASE_METHOD(SpendSite, "a checkpoint that is deleted under a leader is made again", "[spend]") {
  SpendLeader leader(*this, 2);
  api.remove(path);
  leader.store.flush();
  leader.store.flush();
  CHECK(api.get(path).ok());
}

}  // namespace queuegate::controller
