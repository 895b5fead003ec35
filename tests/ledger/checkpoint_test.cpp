#include "queuegate/ledger/spend/checkpoint.hpp"

#include <fmt/format.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

namespace queuegate {
namespace {

constexpr Time checkpoint_time{Seconds{1'800'000'000}};

SpendBalance spend_record_of(std::string subject) {
  const Rate rate = Rate::parse("0.985848").value_or(Rate{});
  return {.budget = "gpu-hours",
          .subject = std::move(subject),
          .rate = rate,
          .windows = {{.duration = Seconds{86400},
                       .period_start = checkpoint_time,
                       .spent = rate.over(Seconds{7})},
                      {.spent = Money::parse("999999999999999.000000000000001").value_or(Money{})}},
          .last_spent = checkpoint_time};
}

Value checkpoint_of_alice() {
  return write_checkpoint(shard_of("gpu-hours/alice"),
                          {.time = checkpoint_time, .balances = {spend_record_of("alice")}});
}

}  // namespace

TEST_CASE("the stored format of a checkpoint stays as it is", "[checkpoint]") {
  CHECK(checkpoint_of_alice()["metadata"]["name"].text() == "queuegate-spend-10");
  CHECK(checkpoint_of_alice()["data"]["version"].text() == "1");
  CHECK(checkpoint_of_alice()["data"]["time"].text() == "2027-01-15T08:00:00Z");
  CHECK(checkpoint_of_alice()["data"]["accounts"].text() ==
        "[\n"
        R"({"budget":"gpu-hours","rate":"985848000000000","subject":"alice","windows":[)"
        R"({"from":"2027-01-15T08:00:00Z","seconds":86400,"spent":"6900936000000000"},)"
        R"({"from":"1970-01-01T00:00:00Z","spent":"3599999999999996400000000000003600"}]})"
        "\n]");
}

TEST_CASE("10,000 accounts with long names come back exactly, and fit their ConfigMaps", "[checkpoint]") {
  SpendCheckpoint whole{.time = checkpoint_time};
  for (int account = 0; account < 10'000; ++account) {
    whole.balances.push_back(spend_record_of(fmt::format("system:serviceaccount:{:a>250}:\"x\"\n", account)));
  }
  const auto shards = split_checkpoint(whole);
  std::size_t accounts = 0;
  for (std::size_t shard = 0; shard < shards.size(); ++shard) {
    const Value stored = write_checkpoint(shard, shards[shard]);
    const SpendCheckpoint read = read_checkpoint(stored).checkpoint.value_or(SpendCheckpoint{});
    CHECK(checkpoint_shard(stored) == shard);
    CHECK(stored["data"]["accounts"].text().size() < 512 * 1024);
    CHECK(read.time == checkpoint_time);
    CHECK((read.balances == shards[shard].balances));
    accounts += read.balances.size();
  }
  CHECK(accounts == whole.balances.size());
}

TEST_CASE("a checkpoint that is damaged or newer is reported, and not half read", "[checkpoint]") {
  const std::string balance = R"({"budget":"gpu-hours","subject":"alice","rate":"1","windows":[]})";
  const auto with_window = [](std::string_view window) {
    return fmt::format(R"([{{"budget":"gpu-hours","subject":"alice","rate":"1","windows":[{}]}}])", window);
  };
  const auto [pointer, text, complaint] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"/data/version", "2", "from a newer queuegate"},
      {"/data/version", "one", "is damaged: it has no version"},
      {"/data/time", "noon", "\"time\" is not a time"},
      {"/data/accounts", "[" + balance, "not a JSON list"},
      {"/data/accounts", "[7]", "lacks its budget"},
      {"/data/accounts", fmt::format("[{0},{0}]", balance), "gpu-hours/alice is repeated"},
      {"/data/accounts", with_window(R"({"from":"2027-01-15","spent":"-1"})"),
       "\"spent\" is not a whole number"},
      {"/data/accounts", with_window(fmt::format(R"({{"from":"2027-01-15","spent":"{:9>40}"}})", 9)),
       "\"spent\""},
      {"/data/accounts", with_window(R"({"from":"2027-01-15","spent":"1","seconds":0})"), "\"seconds\""},
      {"/metadata/name", checkpoint_name((shard_of("gpu-hours/alice") + 1) % checkpoint_shards),
       "belongs in another"},
  }));
  Value stored = checkpoint_of_alice();
  stored.set(pointer, text);
  const ReadCheckpoint read = read_checkpoint(stored);
  CHECK_FALSE(read.checkpoint);
  CHECK_THAT(read.problem, Catch::Matchers::ContainsSubstring(complaint));
}

TEST_CASE("other ConfigMaps are not checkpoints", "[checkpoint]") {
  const char* name = GENERATE("queuegate-spend-16", "queuegate-spend-01", "queuegate-spend-", "policy");
  CHECK_FALSE(checkpoint_shard(Value::object({{"metadata", Value::object({{"name", name}})}})));
}

}  // namespace queuegate
