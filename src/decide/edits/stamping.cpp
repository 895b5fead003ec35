#include "edits/stamping.hpp"

#include <algorithm>

#include "queuegate/workload/stamps.hpp"

namespace queuegate {
namespace {

// Calls visit(pointer, key, text) for each stamp but the workload's own held and edits.
template <typename Visit>
void for_each_stamp(const Subject& subject, const std::optional<WorkloadRecord>& record, JsonView object,
                    Visit visit) {
  const std::string groups = encode_groups(subject.identity.groups);
  const auto visit_shared = [&](std::string_view pointer, const Strings& flavors) {
    visit(pointer, stamp::user, subject.identity.user);
    visit(pointer, stamp::groups, groups);
    visit(pointer, stamp::queue, record ? std::string_view(record->queue) : "");
    visit(pointer, stamp::flavors, join(flavors, ","));
  };
  visit_shared("", record ? all_flavors(*record) : Strings());
  visit("", stamp::routed_from, record ? std::string_view(record->routed_from) : "");
  visit("", stamp::submitted_as,
        subject.origin == Origin::template_child ? std::string_view(subject.identity.submitted_kind) : "");
  std::size_t index = 0;
  for (const auto& [pointer, has_template] : pod_set_places(subject.kind, object)) {
    if (has_template && !pointer.empty()) {
      visit_shared(pointer, record && index < record->pods.size() ? record->pods[index].flavors : Strings());
      for (const std::string_view key :
           {stamp::routed_from, stamp::submitted_as, stamp::held, stamp::edits}) {
        visit(pointer, key, "");
      }
    }
    ++index;
  }
}

}  // namespace

void write_stamps(const Subject& subject, const std::optional<WorkloadRecord>& record, Value& object) {
  for_each_stamp(subject, record, object.view(),
                 [&object](std::string_view pointer, std::string_view key, std::string_view text) {
                   set_annotation(object, pointer, key, text);
                 });
}

bool has_stamps(const Subject& subject, const std::optional<WorkloadRecord>& record, JsonView object) {
  bool same = true;
  for_each_stamp(subject, record, object,
                 [&](std::string_view pointer, std::string_view key, std::string_view text) {
                   same = same && annotation_of(object.at(pointer), key) == text;
                 });
  return same;
}

void write_user_stamps(const Subject& subject, std::string_view pointer, Value& object) {
  for (const std::string_view key : stamp::all) {
    set_annotation(object, pointer, key, "");
  }
  set_annotation(object, pointer, stamp::user, subject.identity.user);
  set_annotation(object, pointer, stamp::groups, encode_groups(subject.identity.groups));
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
