#include "queuegate/accounting/open_run.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace queuegate;
using namespace queuegate::accounting;

namespace {

// Each CPU costs 3 an hour, which the budget "grant" pays.
RunSizePtr size_of_cpus(int cpus) {
  const Rate rate = Rate::parse(std::to_string(3 * cpus)).value();
  return std::make_shared<const RunSize>(RunSize{.resources = {{"cpu", Quantity::whole(cpus)}},
                                                 .rate = rate,
                                                 .budgets = {{.budget = "grant", .rate = rate}}});
}

void run_at(OpenRun& open, int cpus, Seconds time) {
  open.set_size(size_of_cpus(cpus));
  open.add_time(time);
  open.counted_until += time;
}

OpenRun after_storing(const OpenRun& open) { return {run_from_json(to_json(open.run())), open.size()}; }

// The CPU-hours, the cost, and what the budget paid.
std::string costs_text(const OpenRun& open) {
  const Run run = open.run();
  return run.usage.hours.at("cpu").str() + " " + run.usage.cost.str() + " " + run.budgets.at(0).cost.str();
}

OpenRun new_run() { return {std::make_shared<const RunSubject>(), size_of_cpus(1)}; }

}  // namespace

TEST_CASE("an open run adds up its time at each size, and can take time back") {
  OpenRun open = new_run();
  run_at(open, 1, Seconds{3600});
  run_at(open, 4, Seconds{3600});
  CHECK(costs_text(open) == "5 15 15");
  run_at(open, 4, Seconds{-1800});
  CHECK(costs_text(open) == "3 9 9");
}

TEST_CASE("a stored run whose size has changed keeps what it cost before") {
  OpenRun open = new_run();
  run_at(open, 1, Seconds{3600});
  run_at(open, 4, Seconds{3600});
  open = after_storing(open);
  run_at(open, 4, Seconds{3600});
  CHECK(costs_text(open) == "9 27 27");
}

TEST_CASE("a stored run of one size gains no rounding error") {
  OpenRun open = new_run();
  for (int leader = 0; leader < 3; ++leader) {
    run_at(open, 1, Seconds{1200});
    open = after_storing(open);
  }
  CHECK(costs_text(open) == "1 3 3");
}
