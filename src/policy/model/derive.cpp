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

// The functions below take each struct apart with a structured binding, which stops compiling when the struct
// gains a field. Whoever adds the field must then decide: if a WorkloadRecord that is read from a stored
// object can depend on the field, the field belongs in the signature.

Value signature_of(const Condition& condition) {
  const auto& [field, key, optional, comparisons, source] = condition;
  Value parts = Value::array({name_of(field), key, optional});
  for (const auto& [op, operands] : comparisons) {
    for (const auto& [text, number] : operands) {
      parts.push(Value::array({name_of(op), text, number.has_value()}));
    }
  }
  return parts;
}

// A record names the rules with limits whose `when` its workload met. `when` is tested only in the namespaces
// that the rule matches. The ledger applies the rest of a rule to the record itself.
Value signature_of(const Rule& rule) {
  const auto& [name, match, except, when, defaults, cap, set, require, limits, message, fix, mode, source] =
      rule;
  Value parts = Value::array({name, match.namespaces});
  for (const Condition& condition : when) {
    parts.push(signature_of(condition));
  }
  return parts;
}

Value signature_of(const PodSetPath& path) {
  const auto& [each, pod_template, counts, at_most, when, when_equals, default_requests] = path;
  return Value::array({each, pod_template, counts, at_most, when, when_equals, default_requests.str()});
}

Value signature_of(const Kind& kind) {
  const auto& [api, role, pod_sets, suspend, wall_time, retries, ttl, finished_conditions, state,
               finished_states, controllers, owned_template, makes_jobs, source] = kind;
  const auto& [group, version, name, resource] = api;
  Value parts =
      Value::array({group, version, name, resource, static_cast<int>(role), suspend, wall_time, retries, ttl,
                    finished_conditions, state, finished_states, controllers, owned_template, makes_jobs});
  for (const PodSetPath& path : pod_sets) {
    parts.push(signature_of(path));
  }
  return parts;
}

std::string signature_of(const Policy& policy) {
  const auto& [settings, flavors, literal_queues, templated_queues, rules, cost_models, budgets, kinds, kueue,
               named_groups, limit_labels, exclusive_flavors, flavor_label_values, records_signature] =
      policy;
  Value parts = Value::array({kueue.on, limit_labels});
  for (const Rule& rule : rules) {
    if (!rule.limits.empty() && !rule.when.empty()) {
      parts.push(signature_of(rule));
    }
  }
  for (const Kind& kind : kinds) {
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
