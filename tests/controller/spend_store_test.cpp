#include "queuegate/controller/store/spend_store.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "queuegate/ledger/spend/checkpoint.hpp"
#include "queuegate/policy/load/load.hpp"
#include "small_site.hpp"

namespace queuegate::controller {
namespace {

PolicyPtr cpu_second_policy() {
  return load_policy(read_documents(queue_document("main", "{budget: pool}") + R"(
apiVersion: queuegate.io/v1
kind: CostModel
metadata: {name: seconds}
spec: {prices: {cpu: 3600}}
---
apiVersion: queuegate.io/v1
kind: Budget
metadata: {name: pool}
spec: {costModel: seconds, per: user, windows: [{duration: 24h, amount: 100000}]}
)",
                                    "policy.yaml"))
      .policy;
}

struct Bank {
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

// One leader's ledger and keeper.
struct Treasurer {
  Ledger ledger;
  SpendStats stats;
  bool leads = true;
  SpendStore keeper;

  explicit Treasurer(Bank& bank, int running_cpus = 0)
      : ledger(cpu_second_policy(), bank.clock),
        keeper(bank.api, bank.clock, ledger, "own", [this] { return leads; }, stats) {
    REQUIRE(keeper.load());
    if (running_cpus > 0) {
      ledger.observe(job_record(*ledger.policy(), stored_job("job", running_cpus)));
    }
    keeper.restore();
    keeper.keep();
  }

  [[nodiscard]] std::string spent() const {
    const auto balances = ledger.spend().balances;
    return balances.empty() ? "0" : balances.front().windows.front().spent.str();
  }
  [[nodiscard]] std::string doubt() const {
    return ledger.assess(job_record(*ledger.policy(), stored_job("new", 1))).unknown_spend;
  }
};

}  // namespace

TEST_CASE_METHOD(Bank, "spend outlives its Job and its leader, and is counted once", "[spend]") {
  const Treasurer crashed(*this, 2);
  clock.advance(Seconds{10});
  Treasurer second(*this, 2);
  CHECK(second.spent() == "20");
  clock.advance(Seconds{5});
  second.ledger.forget("Job/team/job");
  second.keeper.keep();
  clock.advance(Seconds{100});
  CHECK(Treasurer(*this).spent() == "30");
}

TEST_CASE_METHOD(Bank, "a Job that vanished while nobody led is charged until somebody does", "[spend]") {
  const Treasurer crashed(*this, 2);
  clock.advance(Seconds{10});
  CHECK(Treasurer(*this).spent() == "20");
  clock.advance(Seconds{10});
  CHECK(Treasurer(*this).spent() == "20");
}

TEST_CASE_METHOD(Bank, "a checkpoint is written for a change and every minute, and not in between",
                 "[spend]") {
  Treasurer leader(*this, 2);
  CHECK(api.count("POST") == 1);
  clock.advance(Seconds{30});
  leader.ledger.set_policy(cpu_second_policy());
  leader.keeper.keep();
  CHECK(api.count("PUT") == 0);
  clock.advance(Seconds{30});
  leader.keeper.keep();
  CHECK(api.count("PUT") == 1);
  CHECK(api.get(path).json()["data"]["time"].text() == format_time(clock.now()));
}

TEST_CASE_METHOD(Bank, "a deposed leader does not write over its successor", "[spend]") {
  Treasurer deposed(*this, 2);
  clock.advance(Seconds{10});
  const Treasurer successor(*this);
  const std::string written = api.get(path).body;
  deposed.keeper.flush();
  deposed.leads = false;
  deposed.keeper.flush();
  CHECK(api.get(path).body == written);
  CHECK(deposed.stats.write_failures == 1);
}

TEST_CASE_METHOD(Bank, "a checkpoint that cannot be read stops its accounts and is left alone", "[spend]") {
  const char* key = GENERATE("version", "accounts");
  const Treasurer first(*this, 2);
  Value good = api.get(path).json();
  const std::string spoilt = spoil(key);
  clock.advance(Seconds{10});

  Treasurer second(*this);
  second.keeper.flush();
  CHECK(second.doubt().find(name) != std::string::npos);
  CHECK(second.stats.unreadable == 1);
  CHECK(api.get(path).body == spoilt);

  clock.advance(Seconds{5});
  SECTION("until it is restored") {
    good.set("/metadata/resourceVersion", api.get(path).json()["metadata"]["resourceVersion"]);
    api.put(path, good);
    second.keeper.keep();
    CHECK(second.spent() == "30");
  }
  SECTION("or deleted") {
    api.remove(path);
    second.keeper.keep();
    CHECK(second.spent() == "0");
  }
  CHECK(second.doubt().empty());
}

TEST_CASE_METHOD(Bank, "a checkpoint that is spoilt under a leader is not overwritten either", "[spend]") {
  Treasurer leader(*this, 2);
  const std::string spoilt = spoil("version");
  leader.keeper.flush();
  leader.keeper.flush();
  CHECK(api.get(path).body == spoilt);
  CHECK(leader.stats.unreadable == 1);
}

TEST_CASE_METHOD(Bank, "a checkpoint that is deleted under a leader is made again", "[spend]") {
  Treasurer leader(*this, 2);
  api.remove(path);
  leader.keeper.flush();
  leader.keeper.flush();
  CHECK(api.get(path).ok());
}

}  // namespace queuegate::controller
