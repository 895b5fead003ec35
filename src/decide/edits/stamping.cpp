#include "edits/stamping.hpp"

#include <algorithm>

#include "queuegate/policy/model/namespace_rules.hpp"
#include "queuegate/workload/stamps.hpp"

namespace queuegate {
namespace {

// Whether a pod that is taken alone may fail to match a rule that its workload matches.
bool may_miss_pod(const Rule& rule, const WorkloadRecord& record) {
  return !rule.when.empty() || !rule.match.kinds.empty() || !rule.except.empty() ||
         (!rule.match.queues.empty() && !record.routed_from.empty());
}

std::string rules_stamp(const Policy& policy, const WorkloadRecord& record) {
  Strings names;
  for (const Rule& rule : policy.rules) {
    if (rule.has_accounts() && may_miss_pod(rule, record) && rule_counts(rule, record)) {
      names.push_back(rule.name);
    }
  }
  return encode_groups(names);
}

// A label that the workload lacks is written too, so that a pod's own label cannot take its place.
std::string labels_stamp(const Policy& policy, const WorkloadRecord& record) {
  Strings pairs;
  for (const std::string& key : limit_labels_in(policy, record.ns)) {
    const auto label = std::ranges::find(record.labels, key, [](const auto& pair) { return pair.first; });
    pairs.push_back(key + "=" + (label == record.labels.end() ? "" : label->second));
  }
  return encode_groups(pairs);
}

using Stamps = std::initializer_list<std::pair<std::string_view, std::string_view>>;

// Calls visit(pointer, stamps) for the workload and for each of its templates. The stamps are all but the
// workload's own held and edits, and an empty text stands for a stamp that must be absent.
template <typename Visit>
void for_each_stamped(const Subject& subject, const std::optional<WorkloadRecord>& record, JsonView object,
                      Visit visit) {
  const std::string_view user = subject.identity.user;
  const std::string groups = encode_groups(subject.identity.groups);
  const std::string_view queue = record ? std::string_view(record->queue) : "";
  visit("",
        Stamps{{stamp::user, user},
               {stamp::groups, groups},
               {stamp::queue, queue},
               {stamp::flavors, record ? join(all_flavors(*record), ",") : ""},
               {stamp::routed_from, record ? std::string_view(record->routed_from) : ""},
               {stamp::submitted_as,
                subject.origin == Origin::person ? "" : std::string_view(subject.identity.submitted_kind)},
               {stamp::charged_to,
                record && subject.is_covered() ? std::string_view(subject.identity.owner_uid) : ""},
               {stamp::pod_group, record && subject.pod_group ? subject.pod_group->str() : ""},
               {stamp::released, ""},
               {stamp::rules, ""},
               {stamp::labels, ""}});
  const std::string rules = record ? rules_stamp(subject.policy, *record) : "";
  const std::string labels = record ? labels_stamp(subject.policy, *record) : "";
  std::size_t index = 0;
  for (const auto& [pointer, has_template] : pod_set_places(subject.kind, object)) {
    if (has_template && !pointer.empty()) {
      const bool has_flavors = record && index < record->pods.size();
      visit(pointer, Stamps{{stamp::user, user},
                            {stamp::groups, groups},
                            {stamp::queue, queue},
                            {stamp::flavors, has_flavors ? join(record->pods[index].flavors, ",") : ""},
                            {stamp::routed_from, ""},
                            {stamp::submitted_as, ""},
                            {stamp::held, ""},
                            {stamp::edits, ""},
                            {stamp::charged_to, ""},
                            {stamp::pod_group, ""},
                            {stamp::suspended, ""},
                            {stamp::released, ""},
                            {stamp::rules, rules},
                            {stamp::labels, labels}});
    }
    ++index;
  }
}

}  // namespace

void write_stamps(const Subject& subject, const std::optional<WorkloadRecord>& record, Value& object) {
  for_each_stamped(subject, record, object.view(), [&object](std::string_view pointer, Stamps stamps) {
    // Most stamps are absent and stay so, which needs no further look at the object.
    const bool had_annotations = object.at(pointer)["metadata"]["annotations"].exists();
    for (const auto& [key, text] : stamps) {
      if (had_annotations || !text.empty()) {
        set_annotation(object, pointer, key, text);
      }
    }
  });
}

void write_account_stamps(const Subject& subject, const WorkloadRecord& record, Value& object) {
  const std::string rules = rules_stamp(subject.policy, record);
  const std::string labels = labels_stamp(subject.policy, record);
  for (const std::string& pointer : template_pointers(subject.kind, object)) {
    set_annotation(object, pointer, stamp::rules, rules);
    set_annotation(object, pointer, stamp::labels, labels);
  }
}

bool has_stamps(const Subject& subject, const std::optional<WorkloadRecord>& record, JsonView object) {
  bool same = true;
  for_each_stamped(subject, record, object, [&](std::string_view pointer, Stamps stamps) {
    const JsonView annotations = object.at(pointer)["metadata"]["annotations"];
    for (const auto& [key, text] : stamps) {
      same = same && annotations[key].text() == text;
    }
  });
  return same;
}

void write_user_stamps(const Subject& subject, std::string_view pointer, Value& object) {
  for (const std::string_view key : stamp::all) {
    set_annotation(object, pointer, key, "");
  }
  set_annotation(object, pointer, stamp::user, subject.identity.user);
  set_annotation(object, pointer, stamp::groups, encode_groups(subject.identity.groups));
  if (subject.origin == Origin::wrapper_child) {
    set_annotation(object, pointer, stamp::submitted_as, subject.identity.submitted_kind);
    set_annotation(object, pointer, stamp::charged_to, subject.identity.owner_uid);
  }
}

void copy_stamps(JsonView from, std::string_view pointer, Value& object) {
  for (const std::string_view key : stamp::all) {
    set_annotation(object, pointer, key, annotation_of(from.at(pointer), key));
  }
}

Strings all_flavors(const WorkloadRecord& record) {
  Strings names;
  for (const PodSetRecord& group : record.pods) {
    std::ranges::for_each(group.flavors, [&names](const std::string& name) { add_once(names, name); });
  }
  return names;
}

}  // namespace queuegate
