#include "queuegate/accounting/run_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "queuegate/accounting/csv.hpp"
#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/json/pointer.hpp"
#include "queuegate/base/text/lower_case.hpp"

namespace queuegate::accounting {
namespace {

constexpr auto subject_columns = std::to_array<std::string_view>(
    {"namespace", "kind", "name", "uid", "user", "group", "queue", "flavors"});
constexpr auto time_columns = std::to_array<std::string_view>(
    {"submitted", "started", "ended", "seconds", "wallTime", "outcome", "pods"});

void add_headings(std::string_view prefix, const Strings& keys, Strings& headings) {
  for (const std::string& key : keys) {
    headings.push_back(fmt::format("{}:{}", prefix, key));
  }
}

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

// Where the header of a CSV of runs starts. A title, or Excel's "sep=,", may be above it.
std::optional<std::size_t> find_csv_header(std::string_view text) {
  constexpr int most_lines = 20;
  constexpr std::size_t longest_header = 65536;
  std::size_t start = 0;
  for (int count = 0; count < most_lines && start < text.size(); ++count) {
    const std::size_t end = std::min(text.find_first_of("\r\n", start), text.size());
    const std::string line = lower_case(text.substr(start, std::min(end - start, longest_header)));
    const auto has = [&line](std::string_view part) { return line.find(part) != std::string::npos; };
    // The comments of an SWF file start with a semicolon, and may have any words.
    if (!has("{") && !line.starts_with("; ") && (trim(text.substr(0, start)).empty() || has("namespace")) &&
        has("submitted") && has("started") && has("ended")) {
      return start;
    }
    start = text.find_first_not_of("\r\n", end);
  }
  return std::nullopt;
}

// An unknown column is ignored, so one that differs only in case would be dropped in silence.
void check_heading(std::string_view heading) {
  const std::string_view name = heading.substr(0, heading.find(':'));
  Strings known{"label", "resource", "hours", "cost", "budget"};
  known.insert(known.end(), subject_columns.begin(), subject_columns.end());
  known.insert(known.end(), time_columns.begin(), time_columns.end());
  for (const std::string& column : known) {
    if (name != column && lower_case(name) == lower_case(column)) {
      throw Failure(fmt::format("the headings must keep their case: write {} for {}", column, name));
    }
  }
}

// Spreadsheets and data frames save a time with a space for its T, and a whole number with ".0".
std::string as_exported(std::string_view heading, std::string_view cell) {
  std::string text(trim(cell));
  if (heading == "submitted" || heading == "started" || heading == "ended") {
    std::ranges::replace(text, ' ', 'T');
  } else if ((heading == "wallTime" || heading == "pods") && text.ends_with(".0")) {
    text.resize(text.size() - 2);
  }
  return text;
}

bool is_run_list(std::string_view text) {
  text = trim(text);
  return text.starts_with('{') && trim(text.substr(1)).starts_with(R"("runs")");
}

bool has_run_line(std::string_view text) {
  return text.find(fmt::format(R"("message":"{}")", run_log_message)) != std::string_view::npos;
}

// Gives the row the shape that the run has in JSON.
Value entry_of(const Strings& headings, const Strings& cells) {
  if (cells.size() != headings.size()) {
    throw Failure(fmt::format("the row has {} cells, and the header has {}", cells.size(), headings.size()));
  }
  Value entry = Value::object();
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const std::string_view heading = trim(headings[index]);
    // A name keeps its spaces, unless the header shows that every cell is padded.
    const bool is_name = heading == headings[index] && std::ranges::count(subject_columns, heading) > 0;
    const std::string text(text_of_cell(is_name ? cells[index] : as_exported(heading, cells[index])));
    const std::string_view prefix = heading.substr(0, heading.find(':') + 1);
    const std::string_view key = heading.substr(prefix.size());
    if (text.empty()) {
      continue;
    }
    if (prefix == "budget:") {
      entry.set("/budgets/-", Value::object({{"budget", key}, {"cost", text}}));
    } else if (!prefix.empty()) {
      const std::string_view name = prefix.substr(0, prefix.size() - 1);
      entry.set(child_pointer(child_pointer("", name) + (name == "hours" ? "" : "s"), key), text);
    } else {
      entry.put(key, key == "flavors" ? Value(split(text, ',')) : Value(text));
    }
  }
  return entry;
}

// Calls read(), and adds the place to its Failure.
template <typename Read>
auto read_at(const Position& position, std::string_view place, Read read) {
  try {
    return read();
  } catch (const Failure& failure) {
    throw Failure(Problem{position, fmt::format("{}{}", place, failure.what())}.str());
  }
}

std::vector<Run> read_csv(std::string_view text, std::size_t header, const std::string& file) {
  // Empty lines stand for those above the header, so that a mistake is reported at its own line.
  const std::string above(std::ranges::count(text.substr(0, header), '\n'), '\n');
  const std::vector<CsvRow> rows = parse_csv(above + std::string(text.substr(header)), file);
  for (const std::string& heading : rows.at(0).cells) {
    read_at({file, rows.front().line}, "", [&heading] { check_heading(trim(heading)); });
  }
  std::vector<Run> runs;
  for (std::size_t index = 1; index < rows.size(); ++index) {
    runs.push_back(read_at({file, rows[index].line}, "",
                           [&] { return run_from_json(entry_of(rows.front().cells, rows[index].cells)); }));
  }
  return runs;
}

std::vector<Run> read_list(std::string_view text, const std::string& file) {
  const Value list = parse_json(text).value_or(Value());
  if (!list["runs"].is_array()) {
    throw Failure(
        Problem{{file}, "it is not valid JSON with a list of runs; it may have been cut short"}.str());
  }
  std::vector<Run> runs;
  for (const JsonView entry : list["runs"].items()) {
    runs.push_back(
        read_at({file}, fmt::format("run {}: ", runs.size() + 1), [entry] { return run_from_json(entry); }));
  }
  return runs;
}

// kubectl may put the pod's name or a time before each line.
std::vector<Run> read_log(std::string_view text, const std::string& file) {
  std::vector<Run> runs;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (has_run_line(line)) {
      runs.push_back(read_at({file, number}, "", [line] {
        const auto entry = parse_json(line.substr(std::min(line.find('{'), line.size())));
        return entry ? run_from_json(*entry) : throw Failure("the line is not valid JSON");
      }));
    }
  }
  return runs;
}

}  // namespace

std::string csv_header(const RunColumns& columns) {
  Strings headings(subject_columns.begin(), subject_columns.end());
  add_headings("label", columns.labels, headings);
  headings.insert(headings.end(), time_columns.begin(), time_columns.end());
  add_headings("resource", columns.resources, headings);
  add_headings("hours", columns.resources, headings);
  headings.emplace_back("cost");
  add_headings("budget", columns.budgets, headings);
  return std::string(columns.is_ascii ? "" : byte_order_mark) + csv_row(headings);
}

std::string csv_row(const Run& run, const RunColumns& columns) {
  const RunSubject& subject = run.subject;
  Strings cells{subject.ns,   subject.kind,  subject.name,  subject.uid,
                subject.user, subject.group, subject.queue, subject.flavors};
  for (const std::string& key : columns.labels) {
    cells.push_back(subject.labels.contains(key) ? subject.labels.at(key) : "");
  }
  std::ranges::transform(cells, cells.begin(), text_cell);
  cells.insert(cells.end(), {format_time(subject.submitted), format_time(run.started), format_time(run.ended),
                             std::to_string(run.run_time().count()),
                             run.wall_time ? std::to_string(run.wall_time->count()) : "",
                             std::string(name_of(run.outcome)), std::to_string(run.pods)});
  for (const std::string& resource : columns.resources) {
    cells.push_back(run.resources.has(resource) ? run.resources.get(resource).str(resource) : "");
  }
  for (const std::string& resource : columns.resources) {
    cells.push_back(run.usage.hours.contains(resource) ? amount_text(run.usage.hours.at(resource)) : "0");
  }
  cells.push_back(amount_text(run.usage.cost));
  for (const std::string& budget : columns.budgets) {
    Money taken;
    for (const BudgetCost& each : run.budgets) {
      taken = taken + (each.budget == budget ? each.cost : Money());
    }
    cells.push_back(taken == Money() ? "" : amount_text(taken));
  }
  return csv_row(cells);
}

bool holds_runs(std::string_view text) {
  text = without_mark(text);
  return is_run_list(text) || find_csv_header(text) || has_run_line(text);
}

std::vector<Run> read_runs(std::string_view text, const std::string& file) {
  text = without_mark(text);
  std::vector<Run> runs;
  if (is_run_list(text)) {
    runs = read_list(text, file);
  } else if (const auto header = find_csv_header(text)) {
    runs = read_csv(text, *header, file);
  } else {
    runs = read_log(text, file);
  }
  std::set<std::tuple<std::string, Time, bool>> seen;
  std::erase_if(runs, [&seen](const Run& run) {
    return !run.subject.uid.empty() &&
           !seen.emplace(run.subject.uid, run.started, run.ended == run.started).second;
  });
  return runs;
}

}  // namespace queuegate::accounting
