#include "fields/conditions.hpp"

#include <algorithm>

namespace queuegate {
namespace {

bool comparison_holds(const Comparison& comparison, const Reading& reading, const Variables& variables,
                      Escaping usage) {
  const auto equals = [&](const Operand& operand) {
    return operand.number && reading.number ? *operand.number == *reading.number
                                            : variables.expand(operand.text, usage) == reading.text;
  };
  const auto matches = [&](const Operand& operand) {
    return glob_matches(variables.expand(operand.text, usage), reading.text);
  };
  if (comparison.op == Operator::exists) {
    return reading.written == (comparison.operands.at(0).text == "true");
  }
  if (!reading.written && !reading.number) {
    return comparison.op == Operator::not_in;
  }
  const auto is = [&](auto ordered) {
    const std::optional<Quantity>& bound = comparison.operands.at(0).number;
    return bound && reading.number && ordered(*reading.number, *bound);
  };
  switch (comparison.op) {
    case Operator::not_in: return std::ranges::none_of(comparison.operands, equals);
    case Operator::matches: return std::ranges::any_of(comparison.operands, matches);
    case Operator::min: return is(std::greater_equal<>());
    case Operator::max: return is(std::less_equal<>());
    case Operator::less_than: return is(std::less<>());
    case Operator::greater_than: return is(std::greater<>());
    default: return std::ranges::any_of(comparison.operands, equals);
  }
}

}  // namespace

bool passes(const Condition& condition, const Reading& reading, const Variables& variables) {
  return (condition.optional && !reading.written) ||
         std::ranges::all_of(condition.comparisons, [&](const Comparison& comparison) {
           return comparison_holds(comparison, reading, variables, escaping_of(condition.field));
         });
}

bool meets(const FieldSource& source, const Conditions& conditions) {
  const Variables variables = source.subject.variables();
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    bool holds = true;
    const bool has_field = visit_readings(
        source, condition.field, condition.key,
        [&](const Reading& reading) { holds = holds && passes(condition, reading, variables); });
    return has_field && holds;
  });
}

std::vector<const Rule*> rules_met(const Subject& subject, JsonView submitted) {
  const bool has_conditions =
      !std::ranges::all_of(subject.policy.rules, [](const Rule& rule) { return rule.when.empty(); });
  const Workload workload = has_conditions ? subject.read(submitted) : Workload();
  const FieldSource source{.subject = subject, .workload = workload};
  std::vector<const Rule*> rules;
  for (const Rule& rule : subject.policy.rules) {
    const Strings& namespaces = rule.match.namespaces;
    // Most rules of a large site are another namespace's, and this spares testing their conditions.
    const bool elsewhere = !namespaces.empty() && !any_glob_matches(namespaces, source.subject.identity.ns) &&
                           std::ranges::none_of(namespaces, has_variable);
    if (!elsewhere && meets(source, rule.when)) {
      rules.push_back(&rule);
    }
  }
  return rules;
}

}  // namespace queuegate
