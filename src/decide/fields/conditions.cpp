#include "fields/conditions.hpp"

#include <algorithm>

namespace queuegate {

bool meets(const FieldSource& source, const Conditions& conditions) {
  const Variables variables = source.subject.variables();
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    bool holds = true;
    const bool has_field = visit_readings(
        source, condition.field, condition.key,
        [&](const Reading& reading) { holds = holds && passes(condition, reading.value, variables); });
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
    // Most rules of a large site are for other namespaces, so their conditions are not worth testing.
    // Policy::records_signature covers the namespaces for this reason.
    const bool elsewhere = !namespaces.empty() && !any_glob_matches(namespaces, source.subject.identity.ns) &&
                           std::ranges::none_of(namespaces, has_variable);
    if (!elsewhere && meets(source, rule.when)) {
      rules.push_back(&rule);
    }
  }
  return rules;
}

}  // namespace queuegate
