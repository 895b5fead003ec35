#include "queuegate/server/webhook/webhook.hpp"

#include <algorithm>
#include <map>
#include <mutex>

#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/decide/hold.hpp"
#include "queuegate/workload/stamps.hpp"
#include "queuegate/workload/workload.hpp"

namespace queuegate::server {
namespace {

std::optional<Time> held_stamp_of(JsonView object) { return parse_time(annotation_of(object, stamp::held)); }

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

// Whether what other workloads use could make a difference.
bool rests_on_usage(const Policy& policy, const Decision& decision) {
  if (decision.verdict == Verdict::deny) {
    return decision.temporary || std::ranges::any_of(decision.findings, [](const Finding& finding) {
             return finding.code == Code::over_limit || finding.code == Code::over_budget ||
                    finding.code == Code::no_route;
           });
  }
  const Charges charges = charges_of(policy, decision.charge_request->record);
  return charges.bill || std::ranges::any_of(charges.limits, &Charge::enforced);
}

bool misses_kueue_object(const Decision& decision) { return decision.misses_kueue_object; }
bool misses_kueue_object(const Mutation& mutation) { return mutation.decision.misses_kueue_object; }

}  // namespace

// The places in the line that were handed out and are not yet validated. A reinvocation keeps its own,
// while a stamp that a user wrote is not among them.
class Webhook::Arrivals {
 public:
  Time place_for(const Submission& submission, Time now) {
    const std::optional<Time> stamped = held_stamp_of(submission.object);
    const std::scoped_lock lock(mutex_);
    const auto found = stamped ? issued_.find(*stamped) : issued_.end();
    if (found != issued_.end() && found->second == submission.user &&
        *stamped + pending_charge_lifetime > now) {
      return *stamped;
    }
    return last_ = std::max(now, last_ + Time::duration{1});
  }

  void issue(Time place, const std::string& user) {
    const std::scoped_lock lock(mutex_);
    issued_.erase(issued_.begin(), issued_.lower_bound(place - pending_charge_lifetime));
    issued_.emplace(place, user);
  }

  void retire(Time place) {
    const std::scoped_lock lock(mutex_);
    issued_.erase(place);
  }

 private:
  std::mutex mutex_;
  std::map<Time, std::string> issued_;
  Time last_;
};

Webhook::Webhook(Ledger& ledger, const ClusterState& cluster, const Clock& clock, WebhookHooks hooks)
    : ledger_(ledger),
      cluster_(cluster),
      clock_(clock),
      hooks_(std::move(hooks)),
      arrivals_(std::make_unique<Arrivals>()) {}

Webhook::~Webhook() = default;

std::string Webhook::answer(Phase phase, const admission::Review& review) {
  return phase == Phase::mutate ? mutate(review) : validate(review);
}

// A LocalQueue may come in the same file as its Job, a moment before the watch brings it.
template <typename Decide>
auto Webhook::decide_on_fresh_policy(const Submission& submission, Decide decide) {
  const PolicyPtr policy = ledger_.policy();
  auto result =
      decide({.policy = *policy, .cluster = cluster_, .ledger = ledger_, .now = clock_.now()}, submission);
  if (misses_kueue_object(result) && hooks_.refresh_kueue) {
    hooks_.refresh_kueue(submission.ns);
    if (const PolicyPtr fresh = ledger_.policy(); fresh != policy) {
      result =
          decide({.policy = *fresh, .cluster = cluster_, .ledger = ledger_, .now = clock_.now()}, submission);
    }
  }
  return result;
}

// A Pod is steered when it becomes free to be scheduled: at its creation, or at its release.
void Webhook::steer(const admission::Review& review, Mutation& mutation) const {
  const JsonView old_pod = review.submission.old_object;
  const JsonView pod = mutation.object;
  if (!hooks_.reserved_nodes || review.kind != "Pod" || mutation.decision.verdict == Verdict::deny ||
      !pod.exists() || is_held(pod_kind(), pod) || (old_pod.exists() && !is_held(pod_kind(), old_pod)) ||
      pod["spec"]["nodeName"].exists()) {
    return;
  }
  const std::optional<Owner> owner = mutation.decision.from_controller ? controller_of(pod) : std::nullopt;
  const std::string uid =
      old_pod.exists() ? old_pod["metadata"]["uid"].str() : ledger_.charged_uid(owner.value_or(Owner()).uid);
  avoid_nodes(mutation.object, hooks_.reserved_nodes(uid, pod));
}

std::string Webhook::mutate(const admission::Review& review) {
  Submission submission = review.submission;
  submission.arrival = arrivals_->place_for(submission, clock_.now());
  Mutation mutation = decide_on_fresh_policy(submission, queuegate::mutate);
  if (held_stamp_of(mutation.object) == submission.arrival) {
    arrivals_->issue(*submission.arrival, submission.user);
  }
  steer(review, mutation);
  // /validate gives all other warnings, once the placement is final.
  return admission::answer_with_patch(review, mutation.object, mutation.warnings);
}

std::string Webhook::validate(const admission::Review& review) {
  if (const std::optional<Time> place = held_stamp_of(review.submission.object)) {
    arrivals_->retire(*place);
  }
  Decision decision = decide_on_fresh_policy(review.submission, queuegate::validate);
  // Before the first list even the policy may lack Kueue's queues, so no refusal is final either.
  bool must_wait = (decision.charge_request || decision.verdict == Verdict::deny) && !ledger_.ready();
  const std::string obstacle = must_wait && hooks_.obstacle ? hooks_.obstacle() : std::string();
  if (!obstacle.empty() && !rests_on_usage(*ledger_.policy(), decision)) {
    must_wait = false;
    decision.charge_request.reset();
  }
  if (must_wait) {
    decision = {.verdict = Verdict::deny,
                .temporary = true,
                .from_controller = decision.from_controller,
                .user = decision.user};
  }
  reserve(ledger_, decision, review.dry_run);
  if (hooks_.check_nodes && decision.verdict != Verdict::deny) {
    hooks_.check_nodes(decision);
  }
  if (decision.verdict != Verdict::skip) {
    log_decision(review, decision);
  }
  if (hooks_.decided) {
    hooks_.decided(review, decision);
  }
  if (!must_wait) {
    return admission::answer_with_verdict(review, decision);
  }
  return admission::answer_try_again(
      review,
      obstacle.empty() ? "queuegate is catching up with the cluster's usage; submit again in a moment"
                       : obstacle,
      decision.from_controller);
}

}  // namespace queuegate::server
