#include <fmt/format.h>

#include <cstdio>
#include <functional>

#include "accounting/sources.hpp"
#include "check/server.hpp"
#include "commands/commands.hpp"
#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/base/text/table.hpp"
#include "queuegate/history/tables.hpp"
#include "terminal.hpp"

namespace queuegate::cli {
namespace {

using PageReader = std::function<history::Page(const history::Query&)>;

PageReader page_reader(const Arguments& arguments) {
  if (arguments.has("--server") && arguments.has("--history")) {
    throw Failure("give either --history or --server");
  }
  if (arguments.has("--server")) {
    return [&arguments, server = std::shared_ptr(connect_to_gate(arguments))](const history::Query& query) {
      return history::page_from_json(ask_for_report(
          *server, arguments, "/v1/history",
          {{"user", query.user}, {"continue", query.after}, {"columns", query.wants_columns ? "true" : ""}}));
    };
  }
  const std::optional<history::DatabaseUrl> url = history_url(arguments);
  if (!url) {
    throw Failure(
        "the history is kept in PostgreSQL\n"
        "  fix: give the database with --history URL or a running queuegate with --server URL; `queuegate "
        "usage` needs neither");
  }
  return [connection = std::make_shared<history::Connection>(*url, std::chrono::minutes{10}),
          now = system_clock().now()](const history::Query& query) {
    return history::read_page(*connection, query, now);
  };
}

std::string runs_table(const std::vector<accounting::Run>& runs) {
  std::vector<Strings> rows{
      {"NAMESPACE", "WORKLOAD", "USER", "QUEUE", "STARTED", "RAN", "OUTCOME", "COST", "RESOURCES"}};
  for (const accounting::Run& run : runs) {
    const RunSubject& subject = run.subject;
    Strings& row = rows.emplace_back(
        Strings{subject.ns, subject.kind.str().substr(0, subject.kind.str().find('.')) + "/" + subject.name,
                subject.user, subject.queue, format_time(run.started), format_duration(run.run_time()),
                std::string(accounting::name_of(run.outcome)), run.usage.cost.brief(), run.resources.str()});
    std::ranges::transform(row, row.begin(), table_cell);
  }
  return aligned(rows);
}

// Each page is printed as it comes, so the memory does not grow with the number of runs.
Exit run_history(const Arguments& arguments) {
  const std::string format = arguments.value("--output");
  history::Query query{
      .dates = dates_of(arguments), .user = arguments.value("--user"), .wants_columns = format == "csv"};
  const PageReader read = page_reader(arguments);
  if (std::string ns = report_namespace(arguments); !ns.empty()) {
    query.namespaces = {std::move(ns)};
  }
  accounting::RunColumns columns;
  std::size_t count = 0;
  for (bool is_first = true; (is_first || !query.after.empty()) && std::ferror(stdout) == 0;
       is_first = false) {
    const history::Page page = read(query);
    if (is_first && format != "text") {
      columns = page.columns.value_or(accounting::RunColumns());
      print_out(format == "csv" ? accounting::csv_header(columns) : R"({"runs": [)");
    }
    for (const accounting::Run& run : page.runs) {
      if (format == "csv") {
        print_out(accounting::csv_row(run, columns));
      } else if (format == "json") {
        print_out((count == 0 ? "\n" : ",\n") + accounting::to_json(run).dump());
      }
      ++count;
    }
    print_out(format == "text" && !page.runs.empty() ? runs_table(page.runs) : "");
    query.after = page.next;
    query.wants_columns = false;
  }
  print_out(format == "json" ? "\n]}\n" : "");
  if (format == "text" && count == 0) {
    print_error(fmt::format("No run ended{} in that period.\n",
                            query.namespaces ? " in namespace " + printable(query.namespaces->front()) : ""));
  }
  return Exit::passed;
}

}  // namespace

Command history_command() {
  std::vector<Parameter> parameters = report_flags();
  parameters.insert(parameters.begin() + 2,
                    {{.name = "--user", .value_name = "USER", .help = "Only this user's runs"},
                     history_flag("The PostgreSQL database to read")});
  return {.name = "history",
          .summary = "List the runs that ended in a period",
          .examples =
              {"queuegate history -n team --server https://queuegate.example.com:8443",
               "queuegate history -A --from 2027-01 --to 2027-02 --history postgresql://db/queuegate -o csv"},
          .parameters = std::move(parameters),
          .run = run_history};
}

}  // namespace queuegate::cli
