#include "queuegate/accounting/totals.hpp"

#include "ticks.hpp"

namespace queuegate::accounting {
namespace {

// A row is a list, since the names of its fields would be most of its size.
enum Cell : std::uint8_t {
  user_cell,
  group_cell,
  queue_cell,
  flavor_cell,
  labels_cell,
  runs_cell,
  cost_cell,
  hours_cell
};

Value row_json(const UsageKey& key, const Total& total) {
  Value labels = Value::object();
  for (const auto& [name, value] : key.labels) {
    labels.put(name, value);
  }
  Value hours = Value::object();
  for (const auto& [resource, amount] : total.usage.hours) {
    hours.put(resource, ticks_text(amount.ticks()));
  }
  return Value::array({key.user, key.group, key.queue, key.flavor, labels, total.runs,
                       ticks_text(total.usage.cost.ticks()), hours});
}

void read_row(const std::string& ns, JsonView row, UsageTable& table) {
  UsageKey key{.user = row.item(user_cell).str(),
               .group = row.item(group_cell).str(),
               .queue = row.item(queue_cell).str(),
               .flavor = row.item(flavor_cell).str()};
  for (const auto& [name, value] : row.item(labels_cell).members()) {
    key.labels.emplace(name, value.text());
  }
  Total total{.runs = row.item(runs_cell).integer().value_or(0),
              .usage = {.cost = Money::from_ticks(ticks_in(row.item(cost_cell).text()))}};
  for (const auto& [resource, amount] : row.item(hours_cell).members()) {
    total.usage.hours.emplace(resource, Money::from_ticks(ticks_in(amount.text())));
  }
  table.add(ns, key, total);
}

}  // namespace

UsageKey UsageKey::of(const RunSubject& subject) {
  return {.user = subject.user,
          .group = subject.group,
          .queue = subject.queue,
          .flavor = subject.flavors,
          .labels = subject.labels};
}

Total& Total::operator+=(const Total& other) {
  runs += other.runs;
  usage += other.usage;
  return *this;
}

void UsageTable::add(const std::string& ns, const UsageKey& key, const Total& total) {
  Rows& rows = namespaces_[ns];
  size_ -= rows.size();
  auto row = rows.find(key);
  if (row == rows.end()) {
    UsageKey kept = key;
    if (size_ + rows.size() >= most_rows || rows.size() >= most_rows_per_namespace) {
      for (auto& [name, value] : kept.labels) {
        value = other_label;
      }
    }
    row = rows.try_emplace(std::move(kept)).first;
  }
  if ((row->second += total) == Total()) {
    rows.erase(row);
  }
  size_ += rows.size();
  if (rows.empty()) {
    namespaces_.erase(ns);
  }
}

void UsageTable::add(const UsageTable& other) {
  for (const auto& [ns, rows] : other.namespaces_) {
    for (const auto& [key, total] : rows) {
      add(ns, key, total);
    }
  }
}

UsageTable UsageTable::only(const std::string& ns) const {
  UsageTable part;
  if (const auto found = namespaces_.find(ns); found != namespaces_.end()) {
    part.namespaces_.insert(*found);
    part.size_ = found->second.size();
  }
  return part;
}

std::optional<Period> Period::parse(std::string_view text) {
  if (const auto day = parse_date(text)) {
    return Period{*day};
  }
  const auto first = parse_date(std::string(text) + "-01");
  return first ? std::optional(month_of(*first)) : std::nullopt;
}

std::string Period::str() const { return is_month() ? format_month(start) : format_date(start); }

Value to_json(const UsageTables& tables) {
  Value json = Value::object();
  for (const auto& [period, table] : tables) {
    Value namespaces = Value::object();
    for (const auto& [ns, rows] : table.namespaces()) {
      Value list = Value::array();
      for (const auto& [key, total] : rows) {
        list.push(row_json(key, total));
      }
      namespaces.put(ns, std::move(list));
    }
    json.put(period.str(), std::move(namespaces));
  }
  return json;
}

UsageTables tables_from_json(JsonView json) {
  UsageTables tables;
  for (const auto& [name, namespaces] : json.members()) {
    const auto period = Period::parse(name);
    if (!period) {
      throw Failure("a period is neither a day nor a month");
    }
    UsageTable& table = tables[*period];
    for (const auto& [ns, rows] : namespaces.members()) {
      for (const JsonView row : rows.items()) {
        read_row(std::string(ns), row, table);
      }
    }
  }
  return tables;
}

}  // namespace queuegate::accounting
