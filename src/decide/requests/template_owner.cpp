#include <algorithm>
#include <set>

#include "edits/stamping.hpp"
#include "fields/assignments.hpp"
#include "queuegate/manifest/defaults.hpp"
#include "queuegate/workload/stamps.hpp"
#include "requests/requests.hpp"
#include "requests/size_limits.hpp"
#include "trust.hpp"

namespace queuegate {
namespace {

// A Job with no labels takes its pod template's, and would lose them to a first label of its own.
std::string template_label_pointer(const Kind& kind, Node holder) {
  const bool inherits = kind.holds_jobs && holder.at(kind.held_template)["metadata"]["labels"].size() == 0;
  return label_pointer(kind.held_template + (inherits ? "/spec/template" : ""), queue_label);
}

// Gives the template the stamps and the label that we gave it before. True if it is then unchanged, in
// which case it must stay so: any change of a template restarts its pods.
bool restore_template(const Kind& kind, Node old_holder, Value& holder) {
  const std::string_view queue = label_of(old_holder, queue_label);
  const std::string pointer = template_label_pointer(kind, holder);
  copy_stamps(old_holder, kind.held_template, holder);
  if (label_of(holder, queue_label) != queue) {
    return false;
  }
  if (!queue.empty() && old_holder.at(pointer).text() == queue) {
    holder.set(pointer, queue);
  }
  return holder.at(kind.held_template) == old_holder.at(kind.held_template);
}

// The decision on the Job or Pod that a controller will make of the template.
class Rehearsal {
 public:
  Rehearsal(const Subject& owner, const Kind& kind, Node holder)
      : subject_(child_subject(owner, kind, holder)), draft_(child_of(kind, holder)) {
    outcome = route({.subject = subject_}, draft_);
  }

  [[nodiscard]] const Subject& subject() const { return subject_; }
  [[nodiscard]] const Edits& edits() const { return draft_.edits(); }

  Outcome outcome;

 private:
  static Subject child_subject(const Subject& owner, const Kind& kind, Node holder) {
    return {.policy = owner.policy,
            .cluster = owner.cluster,
            .kind = kind.holds_jobs ? job_kind() : pod_kind(),
            .identity = owner.identity,
            .origin = Origin::holder_template,
            .holder = holder,
            .holder_pointer = kind.held_template,
            .applicant = owner.applicant,
            .applicant_groups = owner.applicant_groups,
            .namespace_assumed = owner.namespace_assumed};
  }

  static Value child_of(const Kind& kind, Node holder) {
    const ApiResource& api = (kind.holds_jobs ? job_kind() : pod_kind()).api;
    Value child = holder.at(kind.held_template);
    child.put("apiVersion", api.api_version());
    child.put("kind", api.kind);
    apply_server_defaults(child);
    return child;
  }

  Subject subject_;
  Draft draft_;
};

Judgement judge_template(const Subject& subject, const Submission& submission, bool may_edit, Value& holder) {
  const bool warns = subject.policy.settings.mode == Mode::warn;
  std::optional<Rehearsal> rehearsal(std::in_place, subject, subject.kind, holder.node());
  if (may_edit && !rehearsal->outcome.rules.empty()) {
    Draft draft(std::move(holder));
    Findings changed = apply_to_holder(rehearsal->subject(), rehearsal->outcome.rules, draft);
    if (draft.is_overfull()) {
      // Left as it came, so that /validate finds the same.
      draft.roll_back(0);
      holder = std::move(draft.object());
      return conclude(subject, {.findings = {too_many_edits(subject)}});
    }
    holder = std::move(draft.object());
    if (!draft.edits().empty()) {
      rehearsal.emplace(subject, subject.kind, holder.node());
      append(rehearsal->outcome.findings, std::move(changed));
    }
  }
  Outcome& outcome = rehearsal->outcome;
  if (submission.old_object.exists() && !outcome.findings.empty()) {
    // Only what the update brings is held against it.
    const Findings before = Rehearsal(subject, subject.kind, submission.old_object).outcome.findings;
    std::set<std::string_view> known;
    std::ranges::for_each(before, [&known](const Finding& finding) { known.insert(finding.message); });
    std::erase_if(outcome.findings,
                  [&known](const Finding& finding) { return known.contains(finding.message); });
  }
  Judgement judgement = warns ? only_warn(rehearsal->subject(), std::move(outcome),
                                          submission.old_object.exists() ? Edits() : rehearsal->edits())
                              : conclude(subject, std::move(outcome));
  judgement.claim.reset();
  return judgement;
}

}  // namespace

Placement place_holder(const Site& site, const Submission& submission, const Kind& kind) {
  Value holder = submission.object;
  const bool from_controller = is_trusted(site.policy, kind, holder, submission.user);
  const Subject subject =
      new_subject(site, submission, kind, from_controller ? holder.at(kind.held_template) : Node());
  if (!holder.at(kind.held_template).is_object()) {
    return {.object = std::move(holder), .judgement = conclude(subject, {})};
  }
  const bool exempt = is_exempt(site.policy, submission.ns, subject.identity.user, subject.identity.groups);
  const bool enforced = !exempt && site.policy.settings.mode == Mode::enforce;
  const bool unchanged =
      submission.old_object.exists() && restore_template(kind, submission.old_object, holder);
  if (!unchanged) {
    write_user_stamps(subject, kind.held_template, holder);
  }
  // What is judged has the label even where the stored template may not be given it.
  Value labelled = holder;
  if (const std::string queue(label_of(holder, queue_label)); !queue.empty()) {
    labelled.set(template_label_pointer(kind, holder), queue);
  }
  const bool may_edit = enforced && !unchanged;
  const bool keeps_template = unchanged && holder.at(kind.held_template) != labelled.at(kind.held_template);
  Judgement judgement = exempt || keeps_template ? conclude(subject, {})
                                                 : judge_template(subject, submission, may_edit, labelled);
  return {.object = may_edit ? std::move(labelled) : std::move(holder), .judgement = std::move(judgement)};
}

}  // namespace queuegate
