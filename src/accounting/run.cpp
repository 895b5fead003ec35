#include "queuegate/accounting/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/workload/pod_request.hpp"

namespace queuegate::accounting {
namespace {

constexpr std::array<std::string_view, 5> outcome_names{"succeeded", "failed", "suspended", "deleted",
                                                        "unknown"};

Money signed_cost(Rate rate, Seconds time) { return Money::from_ticks(rate.ticks() * time.count()); }

Time time_in(JsonView entry, std::string_view key) {
  const auto time = parse_time(entry[key].text());
  if (!time) {
    throw Failure(fmt::format("{} is not a time such as 2027-01-31T10:00:00Z: \"{}\"", key,
                              printable(entry[key].scalar())));
  }
  return *time;
}

Money amount_in(JsonView value, std::string_view what) {
  const auto amount = value.exists() ? Money::parse_signed(value.scalar()) : Money();
  if (!amount) {
    throw Failure(
        fmt::format("{} is not a decimal such as 12.5: \"{}\"", printable(what), printable(value.scalar())));
  }
  return *amount;
}

std::optional<std::int64_t> count_in(JsonView entry, std::string_view key) {
  const auto count = parse_integer(entry[key].scalar());
  if (entry[key].exists() && count.value_or(-1) < 0) {
    throw Failure(fmt::format("{} is not a whole number: \"{}\"", key, printable(entry[key].scalar())));
  }
  return count;
}

RunSubject subject_in(JsonView entry) {
  Strings flavors;
  std::ranges::transform(entry["flavors"].items(), std::back_inserter(flavors), &JsonView::str);
  RunSubject subject{.ns = entry["namespace"].str(),
                     .kind = entry["kind"].str(),
                     .name = entry["name"].str(),
                     .uid = entry["uid"].str(),
                     .user = entry["user"].str(),
                     .group = entry["group"].str(),
                     .queue = entry["queue"].str(),
                     .flavors = join(flavors, ","),
                     .submitted = time_in(entry, "submitted")};
  for (const auto& [key, value] : entry["labels"].members()) {
    subject.labels.emplace(key, value.text());
  }
  return subject;
}

}  // namespace

std::string amount_text(Money amount) { return amount.rounded(amount_places).str(); }

Usage Usage::of(const RunSize& size, Seconds time) {
  static const Rate one = Rate::parse("1").value_or(Rate());
  Usage usage{.cost = signed_cost(size.rate, time)};
  for (const auto& [resource, amount] : size.resources) {
    if (const Money hours = signed_cost(one.for_amount(resource, amount), time); hours != Money()) {
      usage.hours.emplace(resource.str(), hours);
    }
  }
  return usage;
}

Usage& Usage::operator+=(const Usage& other) {
  for (const auto& [resource, more] : other.hours) {
    Money& sum = hours[resource];
    if (sum = sum + more; sum == Money()) {
      hours.erase(resource);
    }
  }
  cost = cost + other.cost;
  return *this;
}

Value hours_json(const Usage& usage) {
  Value hours = Value::object();
  for (const auto& [resource, amount] : usage.hours) {
    hours.put(resource, amount_text(amount));
  }
  return hours;
}

std::string_view name_of(RunOutcome outcome) { return outcome_names.at(static_cast<std::size_t>(outcome)); }

Value to_json(const Run& run) {
  const RunSubject& subject = run.subject;
  Value labels = Value::object();
  for (const auto& [key, value] : subject.labels) {
    labels.put(key, value);
  }
  Value budgets = Value::array();
  for (const auto& [budget, account, cost] : run.budgets) {
    budgets.push(Value::object({{"budget", budget}, {"account", account}, {"cost", amount_text(cost)}}));
  }
  return Value::object({{"namespace", subject.ns.str()},
                        {"kind", subject.kind.str()},
                        {"name", subject.name},
                        {"uid", subject.uid},
                        {"user", subject.user.str()},
                        {"group", subject.group.str()},
                        {"queue", subject.queue.str()},
                        {"flavors", split(subject.flavors, ',')},
                        {"labels", labels},
                        {"submitted", format_time(subject.submitted)},
                        {"started", format_time(run.started)},
                        {"ended", format_time(run.ended)},
                        {"wallTime", run.wall_time ? Value(run.wall_time->count()) : Value()},
                        {"outcome", name_of(run.outcome)},
                        {"pods", run.pods},
                        {"resources", resources_to_json(run.resources)},
                        {"hours", hours_json(run.usage)},
                        {"cost", amount_text(run.usage.cost)},
                        {"budgets", budgets}});
}

Run run_from_json(JsonView entry) {
  Run run{.subject = subject_in(entry),
          .started = time_in(entry, "started"),
          .ended = time_in(entry, "ended"),
          .pods = count_in(entry, "pods").value_or(1),
          .resources = read_resources(entry["resources"]),
          .usage = {.cost = amount_in(entry["cost"], "cost")}};
  if (run.ended < run.started) {
    throw Failure("the run ends before it starts");
  }
  if (const auto seconds = count_in(entry, "wallTime")) {
    run.wall_time = Seconds{*seconds};
  }
  if (const auto* name = std::ranges::find(outcome_names, entry["outcome"].text());
      name != outcome_names.end()) {
    run.outcome = static_cast<RunOutcome>(name - outcome_names.begin());
  }
  for (const auto& [resource, amount] : entry["resources"].members()) {
    if (!run.resources.has(resource)) {
      throw Failure(fmt::format("the amount of {} is not a quantity such as 4 or 16Gi", printable(resource)));
    }
  }
  for (const auto& [resource, hours] : entry["hours"].members()) {
    run.usage += {.hours = {{std::string(resource), amount_in(hours, fmt::format("hours:{}", resource))}}};
  }
  for (const JsonView each : entry["budgets"].items()) {
    run.budgets.push_back({each["budget"].str(), each["account"].str(), amount_in(each["cost"], "cost")});
  }
  return run;
}

}  // namespace queuegate::accounting
