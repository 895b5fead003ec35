#include "record_fields.hpp"

#include <algorithm>

#include "edits/device_stamps.hpp"
#include "edits/draft.hpp"
#include "fields/conditions.hpp"
#include "pod_admission.hpp"
#include "queuegate/base/text/concat.hpp"
#include "queuegate/policy/model/namespace_rules.hpp"
#include "queuegate/workload/hold.hpp"
#include "queuegate/workload/progress.hpp"
#include "queuegate/workload/stamps.hpp"
#include "trust.hpp"

namespace queuegate {
namespace {

bool counts_by_condition(const Rule& rule) { return !rule.when.empty() && rule.has_accounts(); }

void read_queue(const Subject& subject, JsonView object, WorkloadRecord& record) {
  const std::string_view label = label_of(object, queue_label);
  const std::string_view stamped = annotation_of(stamp_source(subject.kind, object), stamp::queue);
  // A child may have inherited the label of the queue that its parent was routed from.
  const bool by_label = !label.empty() && (has_own_decision(object) || stamped.empty());
  record.queue = by_label ? label : stamped;
  record.routed_from = annotation_of(object, stamp::routed_from);
}

WorkloadState state_of(const Subject& subject, JsonView object, const Progress& progress, bool is_held) {
  if (progress.finished) {
    return WorkloadState::finished;
  }
  // A Job's status counts its gated pods as active.
  const bool is_gated = has_scheduling_gate(subject.kind, object);
  if (is_held && (!progress.has_pods || is_gated)) {
    return WorkloadState::held;
  }
  if (is_gated && subject.kind.is_pod()) {
    return WorkloadState::suspended;
  }
  if (progress.running) {
    return WorkloadState::running;
  }
  if (progress.has_pods) {
    return WorkloadState::stopping;
  }
  const bool waits_for_owner =
      progress.suspended && subject.policy.hold_method_of(subject.kind) == HoldMethod::suspend;
  return waits_for_owner ? WorkloadState::suspended : WorkloadState::starting;
}

// Puts a child on the accounts that its workload's templates were stamped with.
void inherit_accounts(const Policy& policy, JsonView stamps, WorkloadRecord& record) {
  for (const std::string& pair : decode_groups(annotation_of(stamps, stamp::labels))) {
    const std::size_t equals = pair.find('=');
    const std::string key = pair.substr(0, equals);
    std::erase_if(record.labels, [&key](const auto& label) { return label.first == key; });
    if (equals != std::string::npos && contains(limit_labels_in(policy, record.ns), key)) {
      record.labels.emplace_back(key, pair.substr(equals + 1));
    }
  }
  Strings rules = decode_groups(annotation_of(stamps, stamp::rules));
  if (rules.empty()) {
    return;
  }
  // A Rule that is gone may have been renamed, and a child lacks the fields that its workload was tested on.
  for (const Rule* rule : policy.rules_for(record.ns)) {
    if (counts_by_condition(*rule) &&
        (may_be_renamed_from(*rule, rules, policy) ? rule_covers(*rule, record)
                                                   : rule_counts(*rule, record))) {
      add_once(rules, rule->name);
    }
  }
  record.conditional_rules = std::move(rules);
  record.inherits_rules = true;
}

Awaited awaited_by(const Subject& subject, JsonView held) {
  if (subject.pod_group) {
    return subject.pod_group->has_fast_admission ? Awaited::nothing : Awaited::members;
  }
  if (!annotation_of(held, stamp::suspended).empty()) {
    return Awaited::kueue_workload;
  }
  return subject.kind.wrapping.has_children_while_suspended ? Awaited::children : Awaited::nothing;
}

bool makes_pods(const Subject& subject) {
  return subject.kind.is_pod() && subject.origin == Origin::wrapper_child &&
         std::ranges::any_of(subject.policy.kinds, [&subject](const Kind& kind) {
           return kind.wrapping.pods_make_pods && kind.api.kind == subject.identity.submitted_kind;
         });
}

void read_state(const Subject& subject, JsonView object, const Progress& progress, WorkloadRecord& record) {
  if (is_held(subject.kind, object)) {
    record.held_since = parse_time(annotation_of(object, stamp::held)).value_or(record.created);
    record.awaited = awaited_by(subject, object);
  }
  record.state = state_of(subject, object, progress, record.held_since.has_value());
  // A workload whose pods were gated reports a start from before its release.
  if (record.state != WorkloadState::held || progress.suspended) {
    const auto released = parse_time(annotation_of(object, stamp::released));
    record.started = progress.started ? std::max(progress.started, released) : std::nullopt;
  }
  record.ended = progress.ended;
  record.failed = progress.failed;
  record.deleting = object["metadata"]["deletionTimestamp"].exists();
  // A pod's deletionTimestamp is the end of its grace period.
  if (const auto end = parse_time(object["metadata"]["deletionTimestamp"].text());
      end && subject.kind.is_pod()) {
    record.cut_off = std::max(Seconds{0}, std::chrono::ceil<Seconds>(*end - record.started.value_or(*end)));
  }
}

}  // namespace

void read_size_and_labels(const Subject& subject, const Workload& workload, WorkloadRecord& record) {
  std::vector<PodSetRecord>& pods = record.pods.edit();
  pods.resize(workload.pod_sets.size());
  for (std::size_t index = 0; index < pods.size(); ++index) {
    const PodSet& set = workload.pod_sets[index];
    pods[index].count = set.is_separate ? 0 : set.count;
    pods[index].per_pod = set.per_pod;
    pods[index].shared = set.shared;
    pods[index].uncertain = set.uncertain;
    pods[index].phases = set.phases;
    pods[index].demands =
        std::make_shared<const NodeDemands>(after_pod_admission(set.demands, workload, set, subject.cluster));
  }
  record.wall_time = read_wall_time(subject.kind, workload.object, subject.is_under_kueue());
  record.line_request = read_line_request(workload.object);
  record.role = subject.kind.is_wrapper() ? RecordRole::wrapper : RecordRole::workload;
  record.group_size = subject.pod_group ? subject.pod_group->size : 0;
  record.may_resume_while_held = subject.policy.kueue.on && !subject.kind.is_pod() &&
                                 (!subject.policy.kueue_holds(subject.kind) || is_prebuilt(workload.object));
  if (makes_pods(subject)) {
    const std::string_view account = workload.object["spec"]["serviceAccountName"].text();
    record.pod_maker =
        concat({"system:serviceaccount:", record.ns, ":", account.empty() ? "default" : account});
  }
  record.labels.clear();
  for (const std::string& key : limit_labels_in(subject.policy, subject.identity.ns)) {
    if (const std::string_view value = label_of(workload.object, key); !value.empty()) {
      record.labels.emplace_back(key, value);
    }
  }
}

Strings conditional_rule_names(const std::vector<const Rule*>& met) {
  Strings names;
  for (const Rule* rule : met) {
    if (counts_by_condition(*rule)) {
      names.push_back(rule->name);
    }
  }
  return names;
}

std::vector<const Rule*> rules_met_before_edits(const Subject& subject, JsonView object) {
  Draft submitted{Value::overlay(object)};
  submitted.undo(read_edits(object));
  Subject as_submitted = subject;
  as_submitted.stage = Stage::submitted;
  return rules_met(as_submitted, submitted.view());
}

std::vector<const Rule*> rules_covering(const std::vector<const Rule*>& met, const WorkloadRecord& record) {
  std::vector<const Rule*> rules;
  std::ranges::copy_if(met, std::back_inserter(rules),
                       [&record](const Rule* rule) { return rule_covers(*rule, record); });
  return rules;
}

std::vector<Strings> stamped_flavors(const Workload& workload) {
  std::vector<Strings> flavors;
  for (const PodSet& set : workload.pod_sets) {
    flavors.push_back(split(annotation_of(workload.object.at(set.pointer), stamp::flavors), ','));
  }
  return flavors;
}

std::vector<NodeDemands> demands_before_flavors(const Workload& workload) {
  Draft bare{Value::overlay(workload.object)};
  bare.undo(flavor_edits(workload.object));
  std::vector<NodeDemands> demands;
  for (const PodSet& set : workload.pod_sets) {
    demands.push_back(NodeDemands::read(bare.view().at(set.spec_pointer())));
  }
  return demands;
}

WorkloadRecord checked_wrapper_record(const Subject& subject, JsonView wrapper) {
  WorkloadRecord record = subject.identity;
  read_size_and_labels(subject, {.kind = &subject.kind, .object = wrapper}, record);
  const std::string_view label = label_of(wrapper, queue_label);
  record.queue = label.empty() ? annotation_of(wrapper, stamp::queue) : label;
  record.role = RecordRole::intermediate_owner;
  return record;
}

bool may_change_flavor(const Subject& subject, const WorkloadRecord& record) {
  return record.held_since && subject.policy.hold_method_of(subject.kind) == HoldMethod::suspend &&
         subject.kind.is_job() && record.pods.size() == 1 && record.pods.front().flavors.size() == 1;
}

WorkloadRecord stored_record(const Subject& subject, const Workload& workload) {
  const Policy& policy = subject.policy;
  const JsonView object = workload.object;
  const Progress progress = read_progress(subject.kind, object);
  WorkloadRecord record = subject.identity;
  read_queue(subject, object, record);
  read_size_and_labels(subject, workload, record);
  read_state(subject, object, progress, record);
  std::vector<Strings> flavors = stamped_flavors(workload);
  for (std::size_t index = 0; index < flavors.size(); ++index) {
    record.pods.edit()[index].flavors = std::move(flavors[index]);
  }
  if (!record.queue.empty() && std::ranges::any_of(policy.rules, counts_by_condition)) {
    record.conditional_rules = conditional_rule_names(rules_met_before_edits(subject, object));
  }
  if (!has_own_decision(object) && (subject.kind.is_pod() || !record.owner_uid.empty())) {
    inherit_accounts(policy, stamp_source(subject.kind, object), record);
  }
  const bool movable = !progress.ever_started && may_change_flavor(subject, record);
  // What a claim of all devices is charged depends on its flavor.
  if (movable && !takes_all_devices(workload.pod_sets.front())) {
    record.pods.edit().front().own_demands = std::make_shared<const NodeDemands>(after_pod_admission(
        demands_before_flavors(workload).front(), workload, workload.pod_sets.front(), subject.cluster));
  }
  return record;
}

}  // namespace queuegate
