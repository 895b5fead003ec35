#include "queuegate/server/webhook/webhook.hpp"

#include <algorithm>

#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/decide/line_requests.hpp"
#include "queuegate/server/webhook/dry_run_charges.hpp"
#include "queuegate/workload/workload.hpp"

namespace queuegate::server {
namespace {

constexpr int looks_for_dependency = 5;
constexpr std::chrono::milliseconds dependency_look_gap{200};

// A tool that creates its objects side by side may send a workload a moment before the one that it waits for.
Decision validate_with_second_look(Engine& engine, const admission::Review& review) {
  const auto misses_dependency = [](const Finding& finding) {
    return finding.missing_object.starts_with(missing_dependency);
  };
  Decision decision = engine.validate(review.submission, review.dry_run);
  for (int look = 0; look < looks_for_dependency && !decision.is_allowed() &&
                     std::ranges::any_of(decision.findings, misses_dependency);
       ++look) {
    sleep_for(dependency_look_gap, {});
    decision = engine.validate(review.submission, review.dry_run);
  }
  return decision;
}

void log_decision(const admission::Review& review, const Decision& decision) {
  log(Level::info, "decision",
      {{"verdict", name_of(decision.verdict)},
       {"operation", review.operation},
       {"kind", review.kind},
       {"namespace", review.submission.ns},
       {"name", display_name(review.submission.object)},
       {"user", review.submission.user},
       {"chargedTo", decision.user == review.submission.user ? "" : decision.user},
       {"queue", decision.queue},
       {"flavors", join(decision.flavors, ",")},
       {"codes", admission::codes_of(decision.findings)},
       {"temporary", decision.temporary ? "true" : ""},
       {"dryRun", review.dry_run ? "true" : ""}});
}

Decision& decision_of(Decision& decision) { return decision; }
Decision& decision_of(Mutation& mutation) { return mutation.decision; }

// Stops at the first object that really is missing, because the others would not change the answer.
bool found_missing_objects(const WebhookHooks& hooks, const std::string& ns, const Findings& findings) {
  bool found = false;
  for (const Finding& finding : findings) {
    if (!finding.missing_object.empty() && hooks.read_missing) {
      if (!hooks.read_missing(ns, finding.missing_object)) {
        break;
      }
      found = true;
    }
  }
  return found;
}

}  // namespace

// A LocalQueue or a ResourceClaimTemplate may come in the same file as its Job, a moment before its watch
// brings it.
template <typename Decide>
auto Webhook::decide_on_fresh_policy(const std::string& ns, Decide decide) {
  const PolicyPtr policy = engine_.policy();
  auto result = decide();
  if (decision_of(result).misses_kueue_object && hooks_.refresh_kueue) {
    hooks_.refresh_kueue(ns);
    if (engine_.policy() != policy) {
      result = decide();
    }
  }
  if (found_missing_objects(hooks_, ns, decision_of(result).findings)) {
    result = decide();
  }
  return result;
}

void Webhook::report(const admission::Review& review, const Decision& decision) const {
  if (decision.verdict != Verdict::skip && is_logged(Level::info)) {
    log_decision(review, decision);
  }
  if (hooks_.decided) {
    hooks_.decided(review, decision);
  }
}

std::string Webhook::ask_to_retry(const admission::Review& review, Decision decision) const {
  // The log and the metrics know a retry as a temporary denial.
  decision.verdict = Verdict::deny;
  decision.temporary = true;
  report(review, decision);
  const std::string obstacle = hooks_.obstacle ? hooks_.obstacle() : "";
  return admission::answer_try_again(
      review,
      obstacle.empty() ? "queuegate is catching up with the cluster's usage; submit again in a moment"
                       : obstacle,
      decision.from_controller);
}

std::string Webhook::answer_scale(Phase phase, const admission::Review& review) {
  const PolicyPtr policy = engine_.policy();
  ApiResource api = review.scaled.value_or(ApiResource());
  const auto kind = std::ranges::find_if(policy->kinds, [&api](const Kind& known) {
    return known.api.group == api.group && known.api.resource == api.resource && !known.scale.empty();
  });
  // A Scale has no place for an edit, and one that does not grow needs no room.
  const auto replicas = [](JsonView scale) { return scale["spec"]["replicas"].integer().value_or(0); };
  if (phase == Phase::mutate || kind == policy->kinds.end() || !hooks_.read_scaled ||
      replicas(review.submission.object) <= replicas(review.submission.old_object)) {
    return admission::answer_with_verdict(review, {});
  }
  const Value stored =
      hooks_.read_scaled(api, review.submission.ns, review.submission.object["metadata"]["name"].str());
  if (!stored.view().exists()) {
    return policy->settings.mode == Mode::warn
               ? admission::answer_with_verdict(review, {})
               : admission::answer_try_again(review, "queuegate could not read the " + kind->api.kind,
                                             /*from_controller=*/false);
  }
  return answer(phase, admission::as_update_of(review, *kind, stored));
}

std::string Webhook::answer(Phase phase, const admission::Review& review) {
  if (review.scaled) {
    return answer_scale(phase, review);
  }
  const Submission& submission = review.submission;
  if (phase == Phase::mutate) {
    Mutation mutation = decide_on_fresh_policy(submission.ns, [&] {
      Submission kept = submission;
      kept.outlives_mutation = true;
      return engine_.mutate(std::move(kept));
    });
    if (review.dry_run) {
      show_charges(*engine_.policy(), mutation);
    }
    // Validation gives all other warnings and every refusal, once the object is final.
    return mutation.decision.verdict == Verdict::retry
               ? ask_to_retry(review, mutation.decision)
               : admission::answer_with_patch(review, mutation.object, mutation.warnings);
  }
  const Decision decision =
      decide_on_fresh_policy(submission.ns, [&] { return validate_with_second_look(engine_, review); });
  if (decision.verdict == Verdict::retry) {
    return ask_to_retry(review, decision);
  }
  report(review, decision);
  return admission::answer_with_verdict(review, decision);
}

}  // namespace queuegate::server
