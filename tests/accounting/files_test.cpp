#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "queuegate/accounting/csv.hpp"
#include "queuegate/accounting/report.hpp"
#include "queuegate/accounting/run_files.hpp"
#include "queuegate/accounting/stored.hpp"
#include "queuegate/history/writer.hpp"

namespace queuegate::accounting {
namespace {

using Catch::Matchers::ContainsSubstring;

Money decimal(std::string_view text) { return Money::parse(text).value_or(Money()); }
Date date(std::string_view text) { return parse_date(text).value_or(Date()); }

Run sample_run(const std::string& user = "ann") {
  const Time start = TimeZone().at(date("2027-01-10"));
  return {.subject = {.ns = "team",
                      .kind = "Job",
                      .name = "train",
                      .uid = "uid-1",
                      .user = user,
                      .queue = "main",
                      .flavors = "a100,cpu",
                      .labels = {{"a.io/project", "vision"}},
                      .submitted = start},
          .started = start,
          .ended = start + Seconds{5400},
          .wall_time = Seconds{7200},
          .outcome = RunOutcome::failed,
          .pods = 2,
          .resources = {{"nvidia.com/gpu", Quantity::whole(2)}},
          .usage = {.hours = {{"nvidia.com/gpu", decimal("3")}}, .cost = decimal("2.85")},
          .budgets = {{.budget = "grants", .cost = decimal("3")}}};
}

std::string as_csv(const Run& run) {
  const RunColumns columns{
      .labels = {"a.io/project"}, .resources = {"cpu", "nvidia.com/gpu"}, .budgets = {"grants"}};
  return csv_header(columns) + csv_row(run, columns);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace

TEST_CASE("a run reads back from CSV, JSON and the log, whatever its user's name") {
  const Run run = sample_run(GENERATE("ann", "=cmd|' /C calc'!A0", "'quoted", "a,\"b\";\nc", "zoë"));
  Value line = to_json(run);
  line.put("message", run_log_message);
  for (const std::string& text :
       {as_csv(run), "{\"runs\": [\n" + to_json(run).dump() + "\n]}\n",
        "{\"message\":\"listening\"}\n[pod/a] " + line.dump() + "\n" + line.dump()}) {
    CHECK(holds_runs(text));
    CHECK(read_runs(text, "runs") == std::vector{run});
  }
  CHECK_FALSE(holds_runs("JobID|Submit|Start|End\n"));
}

TEST_CASE("a name that a spreadsheet would take for a formula stays text") {
  CHECK_THAT(as_csv(sample_run("=1+1")), ContainsSubstring(",'=1+1,"));
  CHECK(text_cell(" @sum") == "' @sum");
  CHECK(text_cell("ann-b") == "ann-b");
}

TEST_CASE("CSV as a spreadsheet saves it gives the same runs, and a mistake names its line") {
  Run run = sample_run();
  run.subject.flavors = "a100";
  const std::string clean = as_csv(run);
  for (const std::string& text :
       {std::string(byte_order_mark) + clean, replaced(clean, "\r\n", "\n"), replaced(clean, "\r\n", "\r"),
        replaced(clean, ",", ";"), replaced(clean, ",", "\t"), "\r\n" + clean + ",,,\r\n\r\n",
        clean.substr(0, clean.size() - 2)}) {
    CHECK(read_runs(text, "runs.csv") == std::vector{run});
  }
  CHECK_THROWS_WITH(read_runs(replaced(clean, "2027-01-10T01:30:00Z", "10/01/2027"), "runs.csv"),
                    ContainsSubstring("runs.csv:2") && ContainsSubstring("ended is not a time"));
  CHECK_THROWS_WITH(read_runs(clean + "team,Job\r\n", "runs.csv"), ContainsSubstring("runs.csv:3"));
  CHECK_THROWS_WITH(read_runs(clean + "\"team", "runs.csv"), ContainsSubstring("no closing quote"));
}

TEST_CASE("a report sums by its keys, and says when it would need days that are gone") {
  UsageTable table;
  const Run run = sample_run("zoë");
  table.add("team", UsageKey::of(run.subject), {.runs = 1, .usage = run.usage});
  table.add("hidden", UsageKey::of(run.subject), {.runs = 1, .usage = run.usage});
  const auto report_of = [&table](std::string_view keys, std::string_view from) {
    UsageReport report(parse_report_keys(keys), Dates::parse(from, "2027-02").resolve(date("2027-06-01")),
                       [](const std::string& ns) { return ns == "team"; });
    for (const Period period :
         {Period::month_of(date("2026-12-01")), Period{date("2027-01-31")}, Period{date("2027-02-01")}}) {
      report.add(period, table);
    }
    return report.json();
  };
  CHECK(report_of("label:a.io/project", "2026-12").dump() ==
        R"({"rows":[{"cost":"5.7","hours":{"nvidia.com/gpu":"6"},"label:a.io/project":"vision","runs":2}]})");
  CHECK(usage_csv(report_of("day,user", ""), {"day", "user"}) ==
        "\xEF\xBB\xBF"
        "day,user,runs,hours:nvidia.com/gpu,cost\r\n2027-01-31,zoë,1,3,2.85\r\n");
  CHECK_THROWS_AS(report_of("day", "2026-12"), DaysNotKept);
  CHECK_THROWS_AS(report_of("user", "2026-12-15"), DaysNotKept);
  CHECK_THROWS_WITH(report_of("project", ""), ContainsSubstring("label:KEY"));
  CHECK_THROWS_WITH(report_of("user", "2027-02-01"), ContainsSubstring("exclusive"));
}

TEST_CASE("users cannot make a table grow without end by their labels, and no usage is lost") {
  UsageTable table;
  for (std::size_t index = 0; index < most_rows_per_namespace + 50; ++index) {
    table.add("team", {.user = "ann", .labels = {{"p", std::to_string(index)}}}, {.runs = 1});
  }
  CHECK(table.size() == most_rows_per_namespace + 1);
  CHECK(table.namespaces().at("team").at({.user = "ann", .labels = {{"p", "(other)"}}}).runs == 50);
}

TEST_CASE("the history's buffer is bounded, and counts what it drops") {
  history::Writer writer(history::DatabaseUrl("postgresql://127.0.0.1/unused"), [] { return "UTC"; }, 2);
  for (int count = 0; count < 5; ++count) {
    writer.add(sample_run());
  }
  CHECK(writer.stats().waiting == 2);
  CHECK(writer.stats().dropped == 3);
}

TEST_CASE("stored usage that is damaged or newer is refused by name") {
  Value stored = write_recent_usage(3, {});
  stored.set("/data/version", "2");
  CHECK_THROWS_WITH(read_recent_usage(stored),
                    "the ConfigMap queuegate-usage-3 cannot be read: it is from a newer queuegate");
  stored.set("/data/version", "1");
  std::string packed = stored["binaryData"]["usage.json.zst"].str();
  packed[40] = packed[40] == 'A' ? 'B' : 'A';
  stored.set("/binaryData/usage.json.zst", packed);
  CHECK_THROWS_WITH(read_recent_usage(stored), ContainsSubstring("does not hold compressed JSON"));
}

}  // namespace queuegate::accounting
