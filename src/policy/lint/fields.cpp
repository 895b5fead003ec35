// Conditions that no workload can meet, and edits that cannot act or that break a condition beside them.
#include <fmt/format.h>

#include <algorithm>

#include "lint/lints.hpp"

namespace queuegate {
namespace {

void lint_bounds(const Conditions& conditions, Problems& problems) {
  for (const Condition& condition : conditions) {
    // An absent value passes an optional condition, which would hide contradictory bounds.
    Condition written = condition;
    written.optional = false;
    if (!can_both_hold(written, written)) {
      problems.push_back({condition.source,
                          fmt::format("contradictory bounds: no value of {} meets them all",
                                      field_label(condition.field, condition.key)),
                          "widen or remove one of them"});
    }
  }
}

bool applies_to_all_of(const Rule& rule, const Queue& queue) {
  const Match& match = rule.match;
  return rule.mode == Mode::enforce && rule.when.empty() && rule.except.empty() && match.namespaces.empty() &&
         match.kinds.empty() && match.users.empty() && match.groups.empty() &&
         (match.queues.empty() || any_glob_matches(match.queues, queue.name));
}

void lint_bounds_between(const Queue& queue, const Rule& rule, Problems& problems) {
  for (const Condition& own : queue.require) {
    for (const Condition& other : rule.require) {
      if (!can_both_hold(own, other) && can_both_hold(own, own) && can_both_hold(other, other)) {
        problems.push_back(
            {own.source,
             fmt::format(
                 "contradictory bounds: no value of {} meets both the queue {} and the rule {}, at {}",
                 field_label(own.field, own.key), queue.name, rule.name, other.source.str()),
             "widen one of them, or give the rule an except for this queue"});
      }
    }
  }
}

void lint_edits(std::string_view noun, const Assignments& edits, const Conditions& require,
                Problems& problems) {
  for (const Assignment& edit : edits) {
    for (const Condition& condition : require) {
      if (breaks(edit, condition)) {
        problems.push_back(
            {edit.source,
             fmt::format("the {} for {} breaks the require at {}, so a workload that gets it is refused",
                         noun, field_label(edit.field, edit.key), condition.source.str()),
             "choose a value that the require allows"});
      }
    }
  }
}

bool is_filled_in_by_api_server(const Assignment& edit) {
  static const Strings job_fields{"/spec/backoffLimit", "/spec/parallelism", "/spec/suspend",
                                  "/spec/completionMode", "/spec/podReplacementPolicy"};
  static const Strings pod_fields{"/spec/dnsPolicy", "/spec/schedulerName", "/spec/securityContext",
                                  "/spec/terminationGracePeriodSeconds",
                                  "/spec/containers/*/imagePullPolicy"};
  return edit.field == Field::retries || (edit.field == Field::field && contains(job_fields, edit.key)) ||
         (edit.field == Field::pod_field && contains(pod_fields, edit.key));
}

void lint_idle_defaults(const Assignments& defaults, Problems& problems) {
  for (const Assignment& edit : defaults) {
    if (is_filled_in_by_api_server(edit)) {
      problems.push_back({edit.source,
                          fmt::format("defaults.{} can never act: the API server has set the field already",
                                      field_label(edit.field, edit.key)),
                          "use cap or set in a Rule"});
    }
  }
}

void lint_overwritten(std::string_view section, const Assignments& edits, const Assignments& set,
                      Problems& problems) {
  for (const Assignment& edit : edits) {
    const auto same = [&edit](const Assignment& other) {
      return other.field == edit.field && other.key == edit.key;
    };
    if (std::ranges::any_of(set, same)) {
      problems.push_back({edit.source,
                          fmt::format("{}.{} can never act: the rule's set overwrites it", section,
                                      field_label(edit.field, edit.key)),
                          "remove one of the two"});
    }
  }
}

// The API server fills in defaults only for the core kinds.
bool may_match_core_kind(const Match& match) {
  return match.kinds.empty() || std::ranges::any_of(core_kinds(), [&match](const Kind& kind) {
           return any_glob_matches(match.kinds, kind.api.kind);
         });
}

void lint_rule_fields(const Rule& rule, Problems& problems) {
  lint_bounds(rule.when, problems);
  lint_bounds(rule.require, problems);
  lint_edits("default", rule.defaults, rule.require, problems);
  lint_edits("cap", rule.cap, rule.require, problems);
  lint_edits("value set", rule.set, rule.require, problems);
  lint_overwritten("defaults", rule.defaults, rule.set, problems);
  lint_overwritten("cap", rule.cap, rule.set, problems);
  if (may_match_core_kind(rule.match)) {
    lint_idle_defaults(rule.defaults, problems);
  }
}

}  // namespace

void lint_fields(const Policy& policy, Problems& problems) {
  for (const Queue* queue : all_queues(policy)) {
    lint_bounds(queue->require, problems);
    lint_edits("default", queue->defaults, queue->require, problems);
    lint_idle_defaults(queue->defaults, problems);
    for (const Rule& rule : policy.rules) {
      if (applies_to_all_of(rule, *queue)) {
        lint_bounds_between(*queue, rule, problems);
      }
    }
  }
  for (const Rule& rule : policy.rules) {
    lint_rule_fields(rule, problems);
  }
}

}  // namespace queuegate
