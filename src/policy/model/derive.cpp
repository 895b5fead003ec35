#include <fmt/format.h>

#include <algorithm>

#include "load/readers.hpp"

namespace queuegate {
namespace {

void note_groups(const Strings& groups, Policy& policy) {
  for (const std::string& group : groups) {
    policy.named_groups.push_back(variables_as_glob(group));
  }
}

void note_limits(const std::vector<Limit>& limits, Policy& policy) {
  for (const Limit& limit : limits) {
    if (limit.per == Per::group) {
      policy.named_groups.push_back(limit.name);
    } else if (limit.per == Per::label) {
      policy.limit_labels.push_back(limit.label);
    }
  }
}

void sort_distinct(Strings& texts) {
  std::ranges::sort(texts);
  texts.erase(std::ranges::unique(texts).begin(), texts.end());
}

Value signature_of(const Conditions& conditions) {
  Value parts = Value::array();
  for (const Condition& condition : conditions) {
    parts.push(Value::array({name_of(condition.field), condition.key, condition.optional}));
    for (const Comparison& comparison : condition.comparisons) {
      for (const Operand& operand : comparison.operands) {
        parts.push(Value::array({name_of(comparison.op), operand.text}));
      }
    }
  }
  return parts;
}

Value signature_of(const Kind& kind) {
  Value parts =
      Value::array({kind.api.api_version(), kind.api.kind, kind.api.resource, static_cast<int>(kind.role),
                    kind.suspend, kind.wall_time, kind.retries, kind.ttl, kind.finished_conditions,
                    kind.state, kind.finished_states, kind.controllers});
  for (const PodSetPath& set : kind.pod_sets) {
    parts.push(Value::array({set.each, set.pod_template, set.counts, set.at_most, set.when, set.when_equals,
                             set.default_requests.str()}));
  }
  return parts;
}

std::string signature_of(const Policy& policy) {
  Value parts = Value::array({policy.kueue.on, policy.limit_labels});
  for (const Rule& rule : policy.rules) {
    if (!rule.limits.empty() && !rule.when.empty()) {
      parts.push(Value::array({rule.name, signature_of(rule.when)}));
    }
  }
  for (const Kind& kind : policy.kinds) {
    parts.push(signature_of(kind));
  }
  return fmt::format("{:016x}", stable_hash(parts.dump()));
}

}  // namespace

void derive_indexes(Policy& policy) {
  std::ranges::sort(policy.rules, {}, &Rule::name);
  note_groups(policy.settings.exempt.groups, policy);
  for (const Queue* queue : all_queues(policy)) {
    note_groups(queue->access.value_or(Audience{}).groups, policy);
    note_limits(queue->limits, policy);
  }
  for (const Rule& rule : policy.rules) {
    note_groups(rule.match.groups, policy);
    for (const Match& exception : rule.except) {
      note_groups(exception.groups, policy);
    }
    note_limits(rule.limits, policy);
  }
  sort_distinct(policy.named_groups);
  sort_distinct(policy.limit_labels);
  for (const auto& [name, flavor] : policy.flavors) {
    if (flavor.exclusive) {
      policy.exclusive_flavors.push_back(name);
    }
    for (const auto& [key, value] : flavor.node_labels) {
      add_once(policy.flavor_label_values[key], value);
    }
  }
  policy.records_signature = signature_of(policy);
}

}  // namespace queuegate
