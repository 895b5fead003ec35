#include "requests/update.hpp"

#include <algorithm>

#include "edits/stamping.hpp"
#include "fields/assignments.hpp"
#include "flavors/injection.hpp"
#include "queuegate/decide/hold.hpp"
#include "queuegate/workload/stamps.hpp"
#include "record_fields.hpp"
#include "trust.hpp"

namespace queuegate {
namespace {

// A field that the update changes gets the same defaults, caps and settings as on a create.
Findings edit_changed_fields(const Update& update, Draft& draft) {
  const Subject& subject = update.subject;
  WorkloadRecord record = subject.identity;
  record.queue = annotation_of(update.old_object, stamp::queue);
  record.routed_from = annotation_of(update.old_object, stamp::routed_from);
  const std::vector<const Rule*> rules =
      rules_covering(rules_met_before_edits(subject, draft.view()), record);
  draft.spare_unchanged(update.old_object);
  Findings findings;
  for (const std::string& name : {record.routed_from, record.queue}) {
    if (const auto queue =
            name.empty() ? std::nullopt : subject.policy.find_queue(name, subject.variables())) {
      append(findings, apply_defaults(subject, *queue, draft));
    }
  }
  append(findings, apply_rules(subject, rules, draft));
  draft.spare_unchanged({});
  return findings;
}

void move_to_released_flavor(const Update& update, Draft& draft) {
  const WorkloadRecord& released = *update.release;
  if (released.pods.size() != 1 || !released.pods.front().own_demands ||
      split(annotation_of(update.old_object, stamp::flavors), ',') == released.pods.front().flavors) {
    return;
  }
  draft.undo_flavor();
  inject_flavors(update.subject.policy, released.pods.front().flavors, "/spec/template/spec", draft);
  write_stamps(update.subject, released, draft.object());
}

bool resumes_into_line(const Update& update, JsonView object) {
  const Subject& subject = update.subject;
  if (update.unenforced || update.is_child || subject.policy.kueue.on || !update.before.suspended ||
      object.at(subject.kind.suspend).is_true()) {
    return false;
  }
  const WorkloadRecord record = stored_record(subject, subject.read(object));
  const auto queue = subject.policy.find_queue(record.queue, subject.variables());
  return queue && has_line(subject.policy, *queue->spec, record);
}

Findings keep_in_line(const Update& update, Draft& draft) {
  const Subject& subject = update.subject;
  const JsonView submitted = update.submission.object;
  const bool lets_go = update.was_held && !is_held(subject.kind, submitted);
  if (update.was_held) {
    // Also before a release, which may have taken off only some of the marks.
    restore_hold(draft.object(), subject.kind, update.old_object);
  }
  if (lets_go && (update.release || subject.policy.settings.mode == Mode::warn)) {
    lift_hold(draft.object(), subject.kind);
    if (update.release) {
      move_to_released_flavor(update, draft);
    }
  } else if (update.was_held) {
    if (lets_go) {
      return {{.code = Code::held,
               .severity = Severity::warning,
               .message = subject.noun() + " keeps its place in the line, and starts when its turn comes"}};
    }
  } else if (resumes_into_line(update, draft.view())) {
    put_hold(draft.object(), subject.policy, subject.kind,
             update.submission.arrival.value_or(update.context.now));
  } else {
    // A stale stamp would make the next suspension look like a hold.
    set_annotation(draft.object(), "", stamp::held, "");
  }
  return {};
}

}  // namespace

Update::Update(const DecisionContext& where, const Submission& request, const Kind& kind)
    : context(where),
      submission(request),
      old_object(request.old_object),
      subject(stored_subject(where.policy, where.cluster, kind, old_object, request.ns)),
      before(read_progress(kind, old_object)),
      was_held(is_held(kind, old_object)) {
  const std::optional<Owner> owner = has_own_decision(old_object) ? std::nullopt : controller_of(old_object);
  is_child = owner && context.ledger.is_charged_owner(owner->uid);
  unenforced = before.finished || context.policy.settings.mode == Mode::warn ||
               is_exempt(context.policy, request.ns, request.user, request.groups);
  release = was_held
                ? context.ledger.pending_release(subject.identity.key(), subject.identity.resource_version)
                : nullptr;
  subject.identity.generation = request.object["metadata"]["generation"].integer().value_or(0);
  if (subject.applicant.empty() || subject.applicant == request.user) {
    subject.applicant = request.user;
    subject.applicant_groups = request.groups;
  }
}

bool Update::moves(JsonView object) const {
  if (unenforced || is_child || release || before.ever_started) {
    return false;
  }
  return label_of(object, queue_label) != label_of(old_object, queue_label) ||
         (has_own_decision(old_object) && nodes_differ(subject.kind, object, old_object));
}

Time Update::arrival(JsonView object) const {
  const bool stays = was_held && label_of(object, queue_label) == label_of(old_object, queue_label);
  const auto since = stays ? parse_time(annotation_of(old_object, stamp::held)) : std::nullopt;
  return since.value_or(submission.arrival.value_or(context.now));
}

bool Update::jumps_line() const { return was_held && !release && !is_held(subject.kind, submission.object); }

Subject Update::mover() const {
  Subject owner = subject;
  if (owner.identity.user.empty()) {
    owner.identity.user = submission.user;
    owner.identity.groups = named_groups(context.policy, submission.ns, submission.groups);
  }
  return owner;
}

bool nodes_differ(const Kind& kind, JsonView first, JsonView second) {
  const Strings pointers = template_pointers(kind, first);
  return pointers != template_pointers(kind, second) ||
         std::ranges::any_of(pointers, [&](const std::string& pointer) {
           const NodeDemands one = NodeDemands::read(first.at(pointer)["spec"]);
           const NodeDemands other = NodeDemands::read(second.at(pointer)["spec"]);
           return one.selector != other.selector || one.terms != other.terms;
         });
}

Mutation mutate_update(const DecisionContext& context, const Submission& submission, const Kind& kind) {
  const Update update(context, submission, kind);
  Draft draft{Value(submission.object)};
  copy_stamps(update.old_object, "", draft.object());
  for (const std::string& pointer : template_pointers(kind, draft.view())) {
    copy_stamps(update.old_object, pointer, draft.object());
  }
  draft.put_back(read_edits(update.old_object));
  if (update.moves(draft.view())) {
    if (update.was_held) {
      restore_hold(draft.object(), kind, update.old_object);
    }
    const Subject mover = update.mover();
    return {.object = mutate_create({.context = context,
                                     .subject = mover,
                                     .object = draft.view(),
                                     .arrival = update.arrival(draft.view())})
                          .object};
  }
  Findings warnings = has_own_decision(update.old_object) && !update.unenforced
                          ? edit_changed_fields(update, draft)
                          : Findings();
  append(warnings, keep_in_line(update, draft));
  if (has_own_decision(update.old_object)) {
    set_annotation(draft.object(), "", stamp::edits, encode_edits(draft.edits()));
  }
  return {.object = std::move(draft.object()), .warnings = std::move(warnings)};
}

}  // namespace queuegate
