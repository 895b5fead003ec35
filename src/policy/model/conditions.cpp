#include "queuegate/policy/model/conditions.hpp"

#include <algorithm>
#include <functional>
#include <limits>

#include "queuegate/base/text/text.hpp"

namespace queuegate {
namespace {

constexpr Quantity endless = Quantity::from_milli(Int128{std::numeric_limits<std::int64_t>::max()} * 2000);

bool comparison_holds(const Comparison& comparison, const FieldValue& value, const Variables& variables,
                      Escaping escaping) {
  const bool has_value = value.written || value.number;
  const auto equals = [&](const Operand& operand) {
    return operand.number && value.number ? *operand.number == *value.number
                                          : variables.expand(operand.text, escaping) == value.text;
  };
  const auto matches = [&](const Operand& operand) {
    return glob_matches(variables.expand(operand.text, escaping), value.text);
  };
  const auto any_operand = [&](const auto& test) {
    return has_value && std::ranges::any_of(comparison.operands, test);
  };
  const auto is_within = [&](auto ordered) {
    const std::optional<Quantity>& bound = comparison.operands.at(0).number;
    return bound && value.number && ordered(*value.number, *bound);
  };
  switch (comparison.op) {
    case Operator::exists: return value.written == (comparison.operands.at(0).text == "true");
    case Operator::equals:
    case Operator::in: return any_operand(equals);
    case Operator::not_in: return !any_operand(equals);
    case Operator::matches: return any_operand(matches);
    case Operator::min: return is_within(std::greater_equal<>());
    case Operator::max: return is_within(std::less_equal<>());
    case Operator::less_than: return is_within(std::less<>());
    case Operator::greater_than: return is_within(std::greater<>());
  }
  return false;
}

}  // namespace

FieldValue written_value(std::string text) {
  const bool has_digit = text.find_first_of("0123456789") != std::string::npos;
  const std::optional<Quantity> number = has_digit ? Quantity::parse(text) : std::nullopt;
  return {.written = true, .text = std::move(text), .number = number};
}

FieldValue absent_value(Field field) {
  if (is_resource(field)) {
    return {.text = "0", .number = Quantity()};
  }
  return {.number = is_wall_time(field) ? std::optional(endless) : std::nullopt};
}

bool passes(const Condition& condition, const FieldValue& value, const Variables& variables) {
  return (condition.optional && !value.written) ||
         std::ranges::all_of(condition.comparisons, [&](const Comparison& comparison) {
           return comparison_holds(comparison, value, variables, escaping_of(condition.field));
         });
}

bool is_wall_time(Field field) {
  return field == Field::wall_time || field == Field::pod_wall_time || field == Field::max_exec_time;
}

bool is_duration(Field field) { return is_wall_time(field) || field == Field::ttl; }

bool is_resource(Field field) {
  return field == Field::total || field == Field::per_pod || field == Field::per_container ||
         field == Field::per_container_limit;
}

Escaping escaping_of(Field field) {
  return field == Field::labels || field == Field::pod_labels || field == Field::node_selector
             ? Escaping::label
             : Escaping::text;
}

}  // namespace queuegate
