#include "queuegate/accounting/recorder.hpp"

#include <catch2/catch_test_macros.hpp>

#include "queuegate/accounting/stored.hpp"

namespace queuegate::accounting {
namespace {

Time second(int count) { return parse_time("2027-01-10T00:00:00Z").value() + Seconds{count}; }

// All runs are of one Job, and an hour of each costs 3,600.
MeteredRunPtr metered_run(std::uint64_t serial, Time start, std::optional<Time> end = {}) {
  const RunSize size{.pods = 1, .rate = Rate::parse("3600").value()};
  return std::make_shared<const MeteredRun>(MeteredRun{
      .serial = serial,
      .subject = std::make_shared<const RunSubject>(RunSubject{.ns = "team", .kind = "Job", .uid = "a"}),
      .start = start,
      .end = end,
      .start_is_reported = end.has_value(),
      .parts = {{.size = std::make_shared<const RunSize>(size)}}});
}

}  // namespace

TEST_CASE("a corrected start does not reach back into the workload's previous run") {
  Recorder recorder;
  recorder.count_ended(*metered_run(1, second(0), second(10)), TimeZone());
  recorder.count_open(std::vector{metered_run(2, second(12))}, second(15), TimeZone());

  const Run run = recorder.count_ended(*metered_run(2, second(8), second(20)), TimeZone()).value();
  CHECK(run.started == second(10));
  CHECK(run.usage.cost.str() == "10");
}

TEST_CASE("a counted run of no length is not taken for the stored run that began in the same second") {
  Recorder earlier;
  earlier.count_ended(*metered_run(7, second(0), second(0)), TimeZone());
  earlier.count_open(std::vector{metered_run(8, second(0))}, second(19), TimeZone());
  Recorder recorder(read_recent_usage(write_recent_usage(0, earlier.recent())));

  CHECK_FALSE(recorder.count_ended(*metered_run(1, second(0), second(0)), TimeZone()));
  CHECK(recorder.count_ended(*metered_run(2, second(0), second(30)), TimeZone())->usage.cost.str() == "30");
}

TEST_CASE("a start that an earlier leader assumed is corrected when the workload reports its own") {
  Recorder earlier;
  earlier.count_open(std::vector{metered_run(7, second(0))}, second(1), TimeZone());
  Recorder recorder(read_recent_usage(write_recent_usage(0, earlier.recent())));
  recorder.count_open(std::vector{metered_run(1, second(2))}, second(3), TimeZone());

  const Run run = recorder.count_ended(*metered_run(1, second(6), second(20)), TimeZone()).value();
  CHECK(run.started == second(6));
  CHECK(run.usage.cost.str() == "14");
}

}  // namespace queuegate::accounting
