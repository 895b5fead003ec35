#include <fmt/format.h>

#include <algorithm>

#include "edits/pod_replacement.hpp"
#include "edits/stamping.hpp"
#include "fields/assignments.hpp"
#include "queuegate/workload/hold.hpp"
#include "queuegate/workload/stamps.hpp"
#include "record_fields.hpp"
#include "requests/requests.hpp"
#include "trust.hpp"

namespace queuegate {
namespace {

// The object as it was submitted, before queuegate's earlier edits. `stamped` are the edits that its stamp
// lists, and `found` are those of them that were still in place.
struct Submitted {
  explicit Submitted(const CreateRequest& create)
      : draft(Value::overlay(create.object)), stamped(read_edits(create.object)), found(draft.undo(stamped)) {
    lift_hold(draft.object(), create.subject.kind);
  }

  Draft draft;
  Edits stamped;
  std::vector<const Edit*> found;
};

// Kueue ends a prebuilt Workload as soon as the containers of its Job differ from its own.
void check_prebuilt(const CreateRequest& create, const Edits& edits, Outcome& outcome) {
  const auto edit = std::ranges::find_if(edits, [](const Edit& each) {
    return each.path.find("ontainers/") != std::string::npos ||
           each.path.find("/tolerations") != std::string::npos;
  });
  if (edit != edits.end() && create.subject.policy.kueue.on && is_prebuilt(create.object)) {
    outcome.findings.push_back(
        {.code = Code::forbidden_change,
         .message = fmt::format("the policy would change {}, and Kueue ends a prebuilt Workload, such as "
                                "MultiKueue's copy, whose pods have changed",
                                describe_edit(create.subject, *edit)),
         .fix = "write that value yourself, or give MultiKueue's manager cluster the same policy",
         .pointer = edit->path});
  }
}

Outcome route_create(const CreateRequest& create, Draft& draft,
                     const EarlierChoice* earlier_choice = nullptr) {
  Outcome outcome = route({.subject = create.subject,
                           .ledger = &create.context.ledger,
                           .earlier_choice = earlier_choice,
                           .arrival = create.arrival},
                          draft);
  check_prebuilt(create, draft.edits(), outcome);
  return outcome;
}

// Like conclude(), but also reports the size of a workload that reached no queue.
Decision conclude_create(const CreateRequest& create, Outcome outcome) {
  const bool has_size = outcome.record.has_value();
  Decision decision = conclude(create.subject, std::move(outcome));
  if (!has_size) {
    Workload workload = create.subject.read(create.object);
    decision.pods = workload.pods;
    decision.total = std::move(workload.total);
  }
  return decision;
}

// What happens to a workload that the policy does not enforce anything on.
struct Unenforced {
  Decision decision;
  // What the stamps are to say. nullopt: only who the user is.
  std::optional<WorkloadRecord> stamps;
};

// nullopt: the policy is enforced on the workload.
std::optional<Unenforced> decide_unenforced(const CreateRequest& create) {
  const Subject& subject = create.subject;
  if (is_exempt(subject.policy, subject.identity.ns, subject.identity.user, subject.identity.groups)) {
    return Unenforced{.decision = conclude_create(create, {})};
  }
  if (subject.policy.settings.mode == Mode::enforce) {
    return std::nullopt;
  }
  Submitted submitted(create);
  Outcome outcome = route_create(create, submitted.draft);
  // Warn mode edits nothing, so only the stamp of the queue lets the workload count once the site enforces.
  std::optional<WorkloadRecord> stamps = outcome.record;
  if (stamps) {
    stamps->pods = {};
  } else if (!outcome.first_queue.empty()) {
    stamps = subject.identity;
    stamps->queue = outcome.first_queue;
  }
  return Unenforced{.decision = only_warn(subject, std::move(outcome), submitted.draft.edits()),
                    .stamps = std::move(stamps)};
}

// The API server has looked a Pod's priority up before the webhook, and does so again only if the field is
// gone.
void reset_priority(JsonView before, Value& pod) {
  if (before["spec"]["priorityClassName"] != pod["spec"]["priorityClassName"]) {
    pod.erase("/spec/priority");
    pod.erase("/spec/preemptionPolicy");
  }
}

bool may_pass_limit(const CreateRequest& create, const Outcome& outcome) {
  return replaces_pods_early(create.subject.kind, create.object) && outcome.charges.has_enforced_limit();
}

// Whether the workload is kept from starting in every way that mutation would have seen to.
bool has_expected_hold(const CreateRequest& create, const WorkloadRecord& record) {
  const Subject& subject = create.subject;
  const JsonView object = create.object;
  if (!record.held_since) {
    return !needs_scheduling_gate(subject.kind, object, subject.charged_owner) ||
           has_scheduling_gate(subject.kind, object);
  }
  // Nothing else holds a Job that Kueue has left unsuspended.
  return is_held(subject.kind, object) &&
         (!subject.kind.is_job() || object.at(subject.kind.suspend).is_true() ||
          has_scheduling_gate(subject.kind, object));
}

// An edit by the policy counts as made once it is in the stamp, since the API server drops a value that is a
// field's default. An edit by the flavor must really be there.
bool has_expected_edits(const CreateRequest& create, const Submitted& submitted, const Outcome& outcome) {
  const auto was_made = [&submitted](const Edit& edit) {
    const auto is_same = [&edit](const Edit& made) { return made.repeats(edit); };
    return edit.by == Editor::flavor
               ? std::ranges::any_of(submitted.found, [&](const Edit* made) { return is_same(*made); })
               : std::ranges::any_of(submitted.stamped, is_same);
  };
  return std::ranges::all_of(submitted.draft.edits(), was_made) &&
         has_expected_hold(create, *outcome.record) && !may_pass_limit(create, outcome);
}

}  // namespace

Finding stale_mutation() {
  return {.code = Code::forbidden_change,
          .message =
              "it lacks the stamps and edits that the policy gives it now: the policy changed a moment ago, "
              "or the mutating webhook did not run",
          .fix = "submit it again, and tell an administrator if this repeats"};
}

Mutation mutate_create(const CreateRequest& create) {
  const Subject& subject = create.subject;
  if (std::optional<Unenforced> unenforced = decide_unenforced(create)) {
    Value object = create.object;
    lift_hold(object, subject.kind);
    write_stamps(subject, unenforced->stamps, object);
    set_annotation(object, "", stamp::edits, "");
    return {.object = std::move(object), .decision = std::move(unenforced->decision)};
  }
  Submitted submitted(create);
  Outcome outcome = route_create(create, submitted.draft);
  if (has_error(outcome.findings) && !submitted.draft.fits_stamp()) {
    // The API server would refuse the stamp in its own words, before we say why.
    submitted.draft.roll_back(0);
  }
  Value object =
      create.outlives_mutation ? std::move(submitted.draft.object()) : Value(submitted.draft.view());
  write_stamps(subject, outcome.record, object);
  set_annotation(object, "", stamp::edits, encode_edits(submitted.draft.edits()));
  // The API server would refuse a bound Pod with a scheduling gate in its own words, before we say why.
  const bool is_bound = subject.kind.is_pod() && !object["spec"]["nodeName"].text().empty();
  const bool may_hold = !is_bound && !subject.is_too_late_for_kueue_gate;
  if (outcome.record && outcome.record->held_since && may_hold) {
    put_hold(object, subject.kind, subject.policy.hold_method_of(subject.kind), create.arrival);
  } else if (needs_scheduling_gate(subject.kind, object, subject.charged_owner) && may_hold) {
    add_scheduling_gate(object, subject.kind);
  }
  delay_pod_replacement(subject.kind, outcome.charges, object);
  if (subject.kind.is_pod()) {
    reset_priority(create.object, object);
  }
  return {.object = std::move(object), .decision = conclude_create(create, std::move(outcome))};
}

Decision validate_create(const CreateRequest& create) {
  const Subject& subject = create.subject;
  if (std::optional<Unenforced> unenforced = decide_unenforced(create)) {
    return std::move(unenforced->decision);
  }
  Findings against_mutation;
  if (const std::string_view queue = annotation_of(create.object, stamp::queue); !queue.empty()) {
    const Workload actual = subject.read(create.object);
    const EarlierChoice earlier_choice{
        .actual = actual, .queue = std::string(queue), .flavors = stamped_flavors(actual)};
    Submitted submitted(create);
    Outcome outcome = route_create(create, submitted.draft, &earlier_choice);
    if (has_error(outcome.findings)) {
      against_mutation = std::move(outcome.findings);
    } else if (outcome.record && has_expected_edits(create, submitted, outcome) &&
               has_stamps(subject, outcome.record, create.object)) {
      return conclude(subject, std::move(outcome));
    }
  }
  // Whether the refusal is final depends on how a new mutation would fare.
  Submitted submitted(create);
  Outcome fresh = route_create(create, submitted.draft);
  const bool needs_nothing = fresh.record && submitted.draft.edits().empty() && !fresh.record->held_since &&
                             annotation_of(create.object, stamp::user).empty() &&
                             subject.identity.owner_uid.empty() && !has_own_decision(create.object) &&
                             !may_pass_limit(create, fresh);
  if (!has_error(fresh.findings) && !needs_nothing) {
    fresh = {.findings = against_mutation.empty() ? Findings{stale_mutation()} : std::move(against_mutation),
             .temporary = true};
  }
  return conclude_create(create, std::move(fresh));
}

}  // namespace queuegate
