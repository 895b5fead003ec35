#include <catch2/catch_test_macros.hpp>
#include <cstdlib>

#include "queuegate/base/text/text.hpp"
#include "scenario.hpp"

namespace queuegate::model {
namespace {

constexpr std::int64_t quick_seeds = 100;
constexpr int most_reports = 5;

// QUEUEGATE_SEEDS is one seed, or FIRST-LAST.
std::pair<std::int64_t, std::int64_t> chosen_seeds() {
  const char* text = std::getenv("QUEUEGATE_SEEDS");
  if (text == nullptr) {
    return {1, quick_seeds};
  }
  const Strings ends = split(text, '-');
  return {parse_integer(ends.at(0)).value(), parse_integer(ends.back()).value()};
}

TEST_CASE("the engine keeps its promises in random scenarios") {
  const auto [first, last] = chosen_seeds();
  REQUIRE(first <= last);
  Journal journal;
  int reports = 0;
  for (std::int64_t seed = first; seed <= last && reports < most_reports; ++seed) {
    if (const auto report = play_seed(static_cast<std::uint64_t>(seed), journal)) {
      // Catch2 would wrap the lines.
      fmt::print("{}\n", *report);
      ++reports;
    }
  }
  REQUIRE(reports == 0);

  // A model that no longer reaches a case would pass without testing that case.
  if (last - first + 1 >= quick_seeds) {
    std::vector<std::string_view> events = step_names();
    events.insert(events.end(),
                  {"release", "failed release", "overdue pending charge", "over-limit", "over-budget",
                   "forbidden-change", "retry while not synced", "answer while not synced"});
    for (const std::string_view event : events) {
      CAPTURE(event);
      CHECK(journal.counts[event] > 0);
    }
  }
}

}  // namespace
}  // namespace queuegate::model
