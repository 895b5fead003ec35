#include "requests/forbidden_changes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "queuegate/decide/hold.hpp"
#include "queuegate/workload/stamps.hpp"

namespace queuegate {
namespace {

Finding forbidden(std::string message, std::string fix, std::string pointer) {
  return {.code = Code::forbidden_change,
          .message = std::move(message),
          .fix = std::move(fix),
          .pointer = std::move(pointer)};
}

// /mutate puts all this back, so these are seen only if another webhook undoes it.
Findings check_stamps_kept(const Update& update) {
  const JsonView object = update.submission.object;
  Findings findings;
  for (const std::string_view key :
       {stamp::user, stamp::groups, stamp::queue, stamp::flavors, stamp::submitted_as}) {
    if (annotation_of(object, key) != annotation_of(update.old_object, key) &&
        !(update.release && key == stamp::flavors)) {
      findings.push_back(forbidden(fmt::format("the annotation {} is written by queuegate alone", key),
                                   "leave it as it is", annotation_pointer("", key)));
    }
  }
  if (update.jumps_line()) {
    findings.push_back(forbidden(update.subject.noun() + " is held, and starts only when its turn comes",
                                 "leave it in the line", annotation_pointer("", stamp::held)));
  }
  return findings;
}

Findings check_place_kept(const Update& update) {
  const JsonView object = update.submission.object;
  const Subject& subject = update.subject;
  const std::string_view queue = label_of(update.old_object, queue_label);
  Findings findings;
  if (!queue.empty() && label_of(object, queue_label) != queue) {
    findings.push_back(
        forbidden(fmt::format("{} has started in queue {}, so its queue cannot be changed or dropped",
                              subject.noun(), queue),
                  fmt::format("keep the label {}: {}, or delete it and submit it again", queue_label, queue),
                  label_pointer("", queue_label)));
  }
  // The API server lets a Pod's choice of nodes only narrow.
  const bool is_moved = update.release && annotation_of(object, stamp::flavors) !=
                                              annotation_of(update.old_object, stamp::flavors);
  if (has_own_decision(update.old_object) && !subject.kind.is_pod() && !is_moved &&
      nodes_differ(subject.kind, object, update.old_object)) {
    findings.push_back(
        forbidden(subject.noun() + " has started, so its nodeSelector and affinity cannot be changed",
                  "delete it and submit it again", "/spec"));
  }
  return findings;
}

// A Job replaces a pod that its selector no longer finds, and the Job controller's pods always pass.
bool leaves_selector(const Update& update) {
  const Labels before = read_labels(update.old_object["metadata"]["labels"]);
  const bool by_uid = before.contains("batch.kubernetes.io/controller-uid");
  return update.subject.kind.is_pod() && std::ranges::any_of(before, [&](const auto& label) {
           return (!by_uid || label.first.ends_with("controller-uid")) &&
                  label_of(update.submission.object, label.first) != label.second;
         });
}

Findings check_child(const Update& update, const Owner& owner, bool grows) {
  const JsonView object = update.submission.object;
  const Subject& subject = update.subject;
  const std::string belongs =
      fmt::format("{} is charged through {} {}", subject.noun(), owner.kind, owner.name);
  Findings findings;
  if (grows || (update.before.suspended && !object.at(subject.kind.suspend).is_true())) {
    findings.push_back(
        forbidden(fmt::format("{}, so it cannot {} by itself", belongs, grows ? "grow" : "resume"),
                  fmt::format("change the {}, or submit a new one", owner.kind), "/spec"));
  }
  if (controller_of(object).value_or(Owner()).uid != owner.uid || leaves_selector(update)) {
    findings.push_back(forbidden(belongs + ", and cannot be taken out of it",
                                 "keep its ownerReference and the labels that select it", "/metadata"));
  }
  return findings;
}

}  // namespace

Findings check_owner_reference(const Ledger& ledger, JsonView object) {
  const std::optional<Owner> owner = controller_of(object);
  if (!owner || !ledger.is_charged_owner(owner->uid)) {
    return {};
  }
  return {forbidden(
      fmt::format("it names {} {} as its controller, which did not make it", owner->kind, owner->name),
      "remove metadata.ownerReferences", "/metadata/ownerReferences")};
}

Findings forbidden_changes(const Update& update, bool grows) {
  const JsonView object = update.submission.object;
  const Owner owner = controller_of(update.old_object).value_or(Owner());
  Findings findings = check_stamps_kept(update);
  append(findings, check_place_kept(update));
  if (update.is_child) {
    append(findings, check_child(update, owner, grows));
  } else if (controller_of(object).value_or(Owner()).uid != owner.uid &&
             (update.subject.kind.is_pod() || !has_own_decision(object))) {
    append(findings, check_owner_reference(update.context.ledger, object));
  }
  return findings;
}

}  // namespace queuegate
