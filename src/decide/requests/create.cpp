#include <algorithm>

#include "edits/stamping.hpp"
#include "queuegate/decide/hold.hpp"
#include "queuegate/workload/stamps.hpp"
#include "record_fields.hpp"
#include "requests/requests.hpp"
#include "trust.hpp"

namespace queuegate {
namespace {

// The object as it was submitted, and the edits that it had.
struct Submitted {
  explicit Submitted(const Entrance& entrance)
      : draft(Value(entrance.object)), stamped(read_edits(entrance.object)), found(draft.undo(stamped)) {
    lift_hold(draft.object(), entrance.subject.kind);
  }

  Draft draft;
  Edits stamped;
  Edits found;
};

Outcome route_entrance(const Entrance& entrance, Draft& draft, const Pins* pins = nullptr) {
  return route({.subject = entrance.subject,
                .ledger = &entrance.site.ledger,
                .pins = pins,
                .arrival = entrance.arrival},
               draft);
}

// With the size of a workload that reached no queue too.
Judgement conclude_entrance(const Entrance& entrance, Outcome outcome) {
  const bool has_size = outcome.facts.has_value();
  Judgement judgement = conclude(entrance.subject, std::move(outcome));
  if (!has_size) {
    Workload workload = entrance.subject.read(entrance.object);
    judgement.pods = workload.pods;
    judgement.total = std::move(workload.total);
  }
  return judgement;
}

// The judgement on a workload that gets the user's stamps and nothing else.
std::optional<Judgement> judge_unenforced(const Entrance& entrance) {
  const Subject& subject = entrance.subject;
  if (is_exempt(subject.policy, subject.identity.ns, subject.identity.user, subject.identity.groups)) {
    return conclude_entrance(entrance, {});
  }
  if (subject.policy.settings.mode == Mode::enforce) {
    return std::nullopt;
  }
  Submitted submitted(entrance);
  Outcome outcome = route_entrance(entrance, submitted.draft);
  return only_warn(subject, std::move(outcome), submitted.draft.edits());
}

// The API server looked a Pod's priority up before us, and does so again only if it is gone.
void reset_priority(Node before, Value& pod) {
  if (before["spec"]["priorityClassName"] != pod["spec"]["priorityClassName"]) {
    pod.erase("/spec/priority");
    pod.erase("/spec/preemptionPolicy");
  }
}

// The policy's edits count as made once they are on record, since the API server drops a value that is a
// field's default. The flavor's must really be there.
bool is_placed_so(const Entrance& entrance, const Submitted& submitted, const Facts& facts) {
  const auto was_made = [&submitted](const Edit& edit) {
    return std::ranges::any_of(edit.by == Editor::flavor ? submitted.found : submitted.stamped,
                               [&edit](const Edit& made) { return made.repeats(edit); });
  };
  return std::ranges::all_of(submitted.draft.edits(), was_made) &&
         (!facts.held_since || is_held(entrance.subject.kind, entrance.object));
}

Finding stale_placement() {
  return {.code = Code::forbidden_change,
          .message =
              "it lacks the stamps and edits that the policy gives it now: the policy changed a moment ago, "
              "or the mutating webhook did not run",
          .fix = "submit it again, and tell an administrator if this repeats"};
}

}  // namespace

Placement place_entrance(const Entrance& entrance) {
  const Subject& subject = entrance.subject;
  if (std::optional<Judgement> judgement = judge_unenforced(entrance)) {
    Value object = entrance.object;
    lift_hold(object, subject.kind);
    write_stamps(subject, std::nullopt, object);
    set_annotation(object, "", stamp::edits, "");
    return {.object = std::move(object), .judgement = std::move(*judgement)};
  }
  Submitted submitted(entrance);
  Outcome outcome = route_entrance(entrance, submitted.draft);
  if (has_error(outcome.findings) && !submitted.draft.fits_stamp()) {
    // The API server would refuse the stamp in its own words, before we say why.
    submitted.draft.roll_back(0);
  }
  Value object = std::move(submitted.draft.object());
  write_stamps(subject, outcome.facts, object);
  set_annotation(object, "", stamp::edits, encode_edits(submitted.draft.edits()));
  // The API server would refuse a bound Pod with a scheduling gate in its own words, before we say why.
  const bool is_bound = subject.kind.is_pod() && !object["spec"]["nodeName"].text().empty();
  if (outcome.facts && outcome.facts->held_since && !is_bound) {
    put_hold(object, subject.policy, subject.kind, entrance.arrival);
  }
  if (subject.kind.is_pod()) {
    reset_priority(entrance.object, object);
  }
  return {.object = std::move(object), .judgement = conclude_entrance(entrance, std::move(outcome))};
}

Judgement judge_entrance(const Entrance& entrance) {
  const Subject& subject = entrance.subject;
  if (std::optional<Judgement> judgement = judge_unenforced(entrance)) {
    return std::move(*judgement);
  }
  Findings against_placement;
  if (const std::string_view queue = annotation_of(entrance.object, stamp::queue); !queue.empty()) {
    const Workload actual = subject.read(entrance.object);
    const Pins pins{.actual = actual, .queue = std::string(queue), .flavors = stamped_flavors(actual)};
    Submitted submitted(entrance);
    Outcome outcome = route_entrance(entrance, submitted.draft, &pins);
    if (has_error(outcome.findings)) {
      against_placement = std::move(outcome.findings);
    } else if (outcome.facts && is_placed_so(entrance, submitted, *outcome.facts) &&
               has_stamps(subject, outcome.facts, entrance.object)) {
      return conclude(subject, std::move(outcome));
    }
  }
  // Whether the refusal is final depends on how a fresh placement would fare.
  Submitted submitted(entrance);
  Outcome fresh = route_entrance(entrance, submitted.draft);
  const bool needs_nothing = fresh.facts && submitted.draft.edits().empty() && !fresh.facts->held_since &&
                             annotation_of(entrance.object, stamp::user).empty() &&
                             !was_placed(entrance.object);
  if (!has_error(fresh.findings) && !needs_nothing) {
    fresh = {
        .findings = against_placement.empty() ? Findings{stale_placement()} : std::move(against_placement),
        .temporary = true};
  }
  return conclude_entrance(entrance, std::move(fresh));
}

}  // namespace queuegate
