#include <algorithm>
#include <set>
#include <tuple>

#include "checks/checks.hpp"
#include "fields/readings.hpp"
#include "flavors/choice.hpp"
#include "queuegate/workload/stamps.hpp"
#include "record_fields.hpp"
#include "requests/forbidden_changes.hpp"
#include "requests/update.hpp"

namespace queuegate {
namespace {

bool has_grown(const Facts& before, const Facts& after) {
  const auto exceeds = [](const Resources& more, const Resources& less) {
    return std::ranges::any_of(
        more, [&less](const Resources::Entry& entry) { return entry.amount > less.get(entry.name); });
  };
  const bool runs_longer = before.wall_time && (!after.wall_time || *after.wall_time > *before.wall_time);
  bool grown = runs_longer || after.queue != before.queue || after.pods.size() > before.pods.size();
  // Pod set by pod set, since they may be on different flavors.
  for (std::size_t index = 0; !grown && index < after.pods.size(); ++index) {
    grown = after.pods[index].count > before.pods[index].count ||
            exceeds(after.pods[index].per_pod, before.pods[index].per_pod);
  }
  return grown;
}

bool changes_accounts(const Facts& before, const Facts& after) {
  return after.labels != before.labels || after.conditional_rules != before.conditional_rules ||
         (after.running && !before.running) || (after.held_since && !before.held_since);
}

// A violation stays the same one while its numbers change, so that a workload can shrink towards a newer
// limit. Another image is another violation.
void drop_known(Findings& findings, const Findings& before) {
  using Violation = std::tuple<Code, const Position&, std::string_view>;
  const auto violation = [](const Finding& finding) {
    const bool is_image = points_at_image(finding.pointer);
    return Violation(finding.code, finding.source, is_image ? std::string_view(finding.message) : "");
  };
  std::set<Violation> known;
  std::ranges::transform(before, std::inserter(known, known.end()), violation);
  std::erase_if(findings, [&](const Finding& finding) { return known.contains(violation(finding)); });
}

// The checks of a create, on a workload that keeps its queue and its flavors.
Outcome check_in_place(const Subject& subject, const Workload& workload, const Facts& facts,
                       const Ledger* ledger) {
  const auto queue =
      facts.queue.empty() ? std::nullopt : subject.policy.find_queue(facts.queue, subject.variables());
  if (!queue || queue->spec->draining) {
    return {.findings = {facts.queue.empty() ? queue_missing_finding(subject, workload.object)
                                             : queue_unknown_finding(subject, facts.queue)}};
  }
  Findings findings = check_access(subject, *queue);
  append(findings, check_paused(subject, *queue));
  append(findings, choose_flavors({.subject = subject,
                                   .queue = *queue,
                                   .workload = workload,
                                   .facts = facts,
                                   .reach = {},
                                   .settled = stamped_flavors(workload)})
                       .findings);
  const Assessment assessment = ledger == nullptr ? Assessment() : ledger->assess(facts);
  append(findings,
         run_checks({.subject = subject,
                     .queue = *queue,
                     .workload = workload,
                     .own_demands = demands_before_flavors(workload),
                     .rules = rules_covering(rules_met_before_edits(subject, workload.object), facts),
                     .facts = facts,
                     .charges = charges_of(subject.policy, facts),
                     .assessment = assessment}));
  const bool temporary = is_temporary(findings, assessment, facts);
  return {.findings = std::move(findings), .temporary = temporary};
}

Judgement judge_in_place(const Update& update) {
  const Subject& subject = update.subject;
  const Workload old_workload = subject.read(update.old_object);
  const Workload workload = subject.read(update.submission.object);
  const Facts before = stored_facts(subject, old_workload);
  Facts after = stored_facts(subject, workload);
  if (!before.running) {
    after.started.reset();
  }
  const bool grows = has_grown(before, after);
  const bool claims = !update.is_child && (grows || (!update.release && changes_accounts(before, after)));

  // /mutate puts a hold back, so it let this one go for a release that another write has since overtaken.
  Outcome outcome{.findings = forbidden_changes(update, grows), .temporary = update.jumps_line()};
  if (outcome.findings.empty()) {
    outcome = check_in_place(subject, workload, after, claims ? &update.site.ledger : nullptr);
    if (!grows && !outcome.findings.empty()) {
      drop_known(outcome.findings, check_in_place(subject, old_workload, before, nullptr).findings);
    }
  }
  outcome.facts = std::move(after);
  Judgement judgement = conclude(subject, std::move(outcome));
  if (!claims || judgement.queue.empty()) {
    judgement.claim.reset();
  }
  return judgement;
}

}  // namespace

Judgement judge_update(const Site& site, const Submission& submission, const Kind& kind) {
  const Update update(site, submission, kind);
  const Node object = submission.object;
  if (update.unenforced) {
    return conclude(update.subject, {});
  }
  Judgement judgement = update.moves(object) ? judge_entrance({.site = site,
                                                               .subject = update.mover(),
                                                               .object = object,
                                                               .arrival = update.arrival(object)})
                                             : judge_in_place(update);
  if (judgement.claim) {
    judgement.claim->replaces = update.subject.identity.resource_version;
  }
  return judgement;
}

}  // namespace queuegate
