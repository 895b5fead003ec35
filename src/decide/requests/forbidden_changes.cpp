#include "requests/forbidden_changes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "queuegate/workload/hold.hpp"
#include "queuegate/workload/stamps.hpp"

namespace queuegate {
namespace {

Finding forbidden(std::string message, std::string fix, std::string pointer) {
  return {.code = Code::forbidden_change,
          .message = std::move(message),
          .fix = std::move(fix),
          .pointer = std::move(pointer)};
}

bool moves_to_other_flavor(const Update& update) {
  return update.release && changes_flavor(update.old_object, *update.release);
}

// Mutation puts the stamps and the hold back, so these findings arise only if another webhook undoes that.
Findings check_stamps_kept(const Update& update) {
  const JsonView object = update.submission.object;
  Findings findings;
  for (const std::string_view key : {stamp::user, stamp::groups, stamp::queue, stamp::flavors,
                                     stamp::submitted_as, stamp::charged_to, stamp::pod_group}) {
    const std::string expected = key == stamp::flavors && moves_to_other_flavor(update)
                                     ? join(update.release->pods.front().flavors, ",")
                                     : std::string(annotation_of(update.old_object, key));
    if (annotation_of(object, key) != expected) {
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

Findings check_queue_and_nodes_kept(const Update& update) {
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
  // In warn mode, a workload with no label got the default queue as a stamp alone.
  const std::string_view stamped = annotation_of(update.old_object, stamp::queue);
  const std::string_view added = queue.empty() ? label_of(object, queue_label) : "";
  if (!stamped.empty() && !added.empty() && added != stamped) {
    findings.push_back(forbidden(
        fmt::format("{} has started in queue {}, so its queue cannot be changed", subject.noun(), stamped),
        fmt::format("leave out the label {}, or delete it and submit it again", queue_label),
        label_pointer("", queue_label)));
  }
  // The API server lets a Pod's choice of nodes only narrow.
  if (has_own_decision(update.old_object) && !subject.kind.is_pod() && !moves_to_other_flavor(update) &&
      nodes_differ(subject.kind, object, update.old_object)) {
    findings.push_back(
        forbidden(subject.noun() + " has started, so its nodeSelector and affinity cannot be changed",
                  "delete it and submit it again", "/spec"));
  }
  return findings;
}

Finding budget_left_finding(const Subject& subject, const Bill& bill, const Charges& kept) {
  const bool by_label = std::ranges::find(kept.bills, bill.budget, &Bill::budget) != kept.bills.end();
  Finding finding = forbidden(
      fmt::format("{} has started, and this change would take it off {}", subject.noun(), bill.scope()),
      fmt::format("leave {} as it is, or delete {} and submit it again",
                  by_label ? "the label " + bill.budget->label : "what the rule's `when` tests",
                  subject.noun()),
      by_label ? label_pointer("", bill.budget->label) : "/metadata");
  finding.source = bill.budget->source;
  return finding;
}

// The pods of a started workload keep running, so the workload must not leave a limit or a budget by changing
// a label or a field that selects it for that account.
Findings check_accounts_kept(const Update& update, const WorkloadRecord& before,
                             const WorkloadRecord& after) {
  const Subject& subject = update.subject;
  if ((before.labels == after.labels && before.conditional_rules == after.conditional_rules) ||
      (subject.kind.is_pod() && update.was_held) || !update.has_started() || update.is_child()) {
    return {};
  }
  const Charges kept = charges_of(subject.policy, after);
  const Charges earlier = charges_of(subject.policy, before);
  for (const Bill& bill : earlier.bills) {
    if (bill.enforced && kept.find_bill(bill) == nullptr) {
      return {budget_left_finding(subject, bill, kept)};
    }
  }
  for (const Charge& charge : earlier.limits) {
    if (!charge.enforced() ||
        std::ranges::find(kept.limits, charge.account, &Charge::account) != kept.limits.end()) {
      continue;
    }
    const bool by_label = charge.rule == nullptr || rule_counts(*charge.rule, after);
    Finding finding =
        forbidden(fmt::format("{} has started, and this change would take it out of the limit of {}",
                              subject.noun(), charge.scope()),
                  fmt::format("leave {} as it is, or delete {} and submit it again",
                              by_label ? "the label " + charge.limit->label : "what the rule's `when` tests",
                              subject.noun()),
                  by_label ? label_pointer("", charge.limit->label) : "/metadata");
    finding.source = charge.limit->source;
    return {std::move(finding)};
  }
  return {};
}

// A Job replaces a pod that its selector no longer finds, and the Job controller's pods always pass.
bool leaves_selector(const Update& update) {
  const Labels before = read_labels(update.old_object["metadata"]["labels"]);
  const bool by_uid = !label_of(update.old_object, job_uid_label).empty();
  return update.subject.kind.is_pod() && std::ranges::any_of(before, [&](const auto& label) {
           return (!by_uid || label.first.ends_with("controller-uid")) &&
                  label_of(update.submission.object, label.first) != label.second;
         });
}

// An autoscaler changes the number of pods of a custom child, as Ray's does in a RayJob's RayCluster.
bool only_scales(const Update& update, const WorkloadRecord& before, const WorkloadRecord& after) {
  return update.subject.kind.is_custom_workload() && has_same_requests(before.pods, after.pods) &&
         before.wall_time == after.wall_time;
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

Findings check_owner_reference(const LedgerReader& ledger, JsonView object) {
  const std::optional<Owner> owner = controller_of(object);
  if (!owner || !ledger.charged_owner(owner->uid)) {
    return {};
  }
  return {forbidden(
      fmt::format("it names {} {} as its controller, which did not make it", owner->kind, owner->name),
      "remove metadata.ownerReferences", "/metadata/ownerReferences")};
}

Findings forbidden_changes(const Update& update, const WorkloadRecord& before, const WorkloadRecord& after,
                           bool grows) {
  const JsonView object = update.submission.object;
  const Owner owner = controller_of(update.old_object).value_or(Owner());
  Findings findings = check_stamps_kept(update);
  if (update.by_operator) {
    return findings;
  }
  append(findings, check_queue_and_nodes_kept(update));
  if (findings.empty()) {
    findings = check_accounts_kept(update, before, after);
  }
  if (Findings as_child = check_child(update, owner, grows && !only_scales(update, before, after));
      !as_child.empty() && update.is_child()) {
    append(findings, std::move(as_child));
  } else if (controller_of(object).value_or(Owner()).uid != owner.uid &&
             (update.subject.kind.is_pod() || !has_own_decision(object))) {
    append(findings, check_owner_reference(update.context.ledger, object));
  }
  return findings;
}

}  // namespace queuegate
