// A condition can change its answer only at one of its operands. So trying the operands of two
// conditions, and their neighbours, settles any question about the two.
#include <fmt/format.h>

#include <algorithm>

#include "lint/lints.hpp"
#include "schema/vocabulary.hpp"

namespace queuegate {
namespace {

struct Probe {
  Operand value;
  bool written = true;
};

Holds holds_of(Field field) { return field_entries()[static_cast<std::size_t>(field)].holds; }

bool passes(const Operand& value, Operator op, const Operand& operand) {
  const bool numbers = value.number && operand.number;
  switch (op) {
    case Operator::matches: return glob_matches(operand.text, value.text);
    case Operator::min: return numbers && value.number >= operand.number;
    case Operator::max: return numbers && value.number <= operand.number;
    case Operator::less_than: return numbers && value.number < operand.number;
    case Operator::greater_than: return numbers && value.number > operand.number;
    default: return numbers ? value.number == operand.number : value.text == operand.text;
  }
}

bool passes(const Probe& probe, const Comparison& comparison) {
  if (comparison.op == Operator::exists) {
    return probe.written == (comparison.operands.at(0).text == "true");
  }
  const bool has_value = probe.written || probe.value.number;
  const bool found = has_value && std::ranges::any_of(comparison.operands, [&](const Operand& operand) {
                       return passes(probe.value, comparison.op, operand);
                     });
  return found != (comparison.op == Operator::not_in);
}

bool passes(const Probe& probe, const Condition& condition) {
  return (condition.optional && !probe.written) ||
         std::ranges::all_of(condition.comparisons,
                             [&probe](const Comparison& each) { return passes(probe, each); });
}

Probe absent_probe(Field field) {
  Probe probe{.written = false};
  if (holds_of(field) == Holds::quantity) {
    probe.value.number = Quantity();
  } else if (field == Field::wall_time || field == Field::pod_wall_time || field == Field::max_exec_time) {
    probe.value.number = Quantity::parse("1e27");
  }
  return probe;
}

void add_probes(const Condition& condition, std::vector<Probe>& probes) {
  const Holds holds = holds_of(condition.field);
  const Quantity step =
      holds == Holds::duration || holds == Holds::count ? Quantity::whole(1) : Quantity::from_milli(1);
  for (const Comparison& comparison : condition.comparisons) {
    for (const Operand& operand : comparison.operands) {
      const auto number = operand.number ? operand.number : Quantity::parse(operand.text);
      probes.push_back({{operand.text, number}});
      if (number) {
        probes.push_back({{"above", *number + step}});
      }
      if (number && (!is_numeric(holds) || *number >= step)) {
        probes.push_back({{"below", *number - step}});
      }
    }
  }
}

std::vector<Probe> probes_for(const Condition& one, const Condition& other) {
  std::vector<Probe> probes{absent_probe(one.field)};
  probes.push_back({{"\n", is_numeric(holds_of(one.field)) ? std::optional(Quantity()) : std::nullopt}});
  add_probes(one, probes);
  add_probes(other, probes);
  return probes;
}

bool uses(const Condition& condition, Operator op) {
  return std::ranges::find(condition.comparisons, op, &Comparison::op) != condition.comparisons.end();
}

bool uses_variables(const Condition& condition) {
  return std::ranges::any_of(condition.comparisons, [](const Comparison& comparison) {
    return std::ranges::any_of(comparison.operands, has_variable, &Operand::text);
  });
}

// A list of values makes the probes complete even beside a glob.
bool is_decidable(const Condition& one, const Condition& other) {
  const auto either_uses = [&](Operator op) { return uses(one, op) || uses(other, op); };
  return !uses_variables(one) && !uses_variables(other) &&
         (!either_uses(Operator::matches) || either_uses(Operator::equals) || either_uses(Operator::in));
}

// What one container has, its pod and its workload have at least.
bool breaks_upper_bound(const Probe& probe, const Condition& condition) {
  return std::ranges::any_of(condition.comparisons, [&probe](const Comparison& comparison) {
    return (comparison.op == Operator::max || comparison.op == Operator::less_than) &&
           !passes(probe, comparison);
  });
}

}  // namespace

bool on_same_field(const Condition& one, const Condition& other) {
  return one.field == other.field && one.key == other.key;
}

bool can_both_hold(const Condition& one, const Condition& other) {
  return !on_same_field(one, other) || !is_decidable(one, other) ||
         std::ranges::any_of(probes_for(one, other),
                             [&](const Probe& probe) { return passes(probe, one) && passes(probe, other); });
}

bool implies(const Condition& given, const Condition& wanted) {
  return on_same_field(given, wanted) && is_decidable(given, wanted) && !uses(given, Operator::matches) &&
         std::ranges::all_of(probes_for(given, wanted), [&](const Probe& probe) {
           return !passes(probe, given) || passes(probe, wanted);
         });
}

bool breaks(const Assignment& edit, const Condition& condition) {
  const std::string text = edit.value.view().scalar();
  if (edit.key != condition.key || has_variable(text) || uses_variables(condition)) {
    return false;
  }
  const Probe probe{{text, Quantity::parse(text)}};
  if (edit.field == Field::per_container &&
      (condition.field == Field::per_pod || condition.field == Field::total)) {
    return breaks_upper_bound(probe, condition);
  }
  return edit.field == condition.field && !passes(probe, condition);
}

std::string field_label(Field field, std::string_view key) {
  return key.empty() ? std::string(name_of(field)) : fmt::format("{}[{}]", name_of(field), key);
}

}  // namespace queuegate
