// The two phases of a review.
#include "impl.hpp"
#include "queuegate/decide/release.hpp"
#include "queuegate/workload/stamps.hpp"
#include "queuegate/workload/workload.hpp"

namespace queuegate {
namespace {

std::optional<Time> held_stamp_of(JsonView object) { return parse_time(annotation_of(object, stamp::held)); }

Decision retry_instead_of(const Decision& decision) {
  return {.verdict = Verdict::retry, .from_controller = decision.from_controller, .user = decision.user};
}

// A Pod's affinity can be narrowed only until the Pod is free to be scheduled: at its creation, or at its
// release.
bool becomes_schedulable(const Submission& submission, const Mutation& mutation) {
  const JsonView pod = mutation.object;
  return pod["kind"].text() == "Pod" && mutation.decision.is_allowed() &&
         !has_scheduling_gate(pod_kind(), pod) &&
         (!submission.old_object.exists() || has_scheduling_gate(pod_kind(), submission.old_object)) &&
         !pod["spec"]["nodeName"].exists();
}

}  // namespace

void Engine::Impl::warn_of_wait(const View& view, Decision& decision) const {
  if (!decision.charge_request || !decision.charge_request->record.held_since) {
    return;
  }
  const PlanPtr latest = plan.get();
  schedule::warn_of_reservation(*view.policy, *latest, view.context.now, decision);
  if (nodes.is_complete()) {
    nodes.cache().warn_of_wait(*view.policy, latest->nodes, view.context.now, decision);
  }
  warn_of_dearer_flavors(decision.costs, decision.findings);
}

void Engine::Impl::avoid_reserved_nodes(const std::string& charged_uid, Value& pod) const {
  const PolicyPtr current = policy.get();
  avoid_nodes(pod,
              nodes.cache().nodes_to_avoid(plan.get()->nodes, charged_uid, pod, devices_under(*current)));
}

void Engine::Impl::check_line(const View& view, const Submission& submission, MissingDependency missing,
                              Decision& decision) const {
  if (!decision.is_allowed() || decision.verdict == Verdict::skip) {
    return;
  }
  Findings findings = check_admin_request(view.context, submission);
  append(findings, check_owner_request(view.context, submission, decision, missing));
  // A child runs in the time that its owner was given.
  if (decision.charge_request && !view.policy->reservations.empty() &&
      (decision.charge_request->record.held_since || decision.charge_request->record.owner_uid.empty())) {
    append(findings, schedule::check_calendar(view.policy, *plan.get(), view.context.now,
                                              decision.charge_request->record));
  }
  if (!findings.empty()) {
    add_findings(*view.policy, std::move(findings), decision);
  }
}

Mutation Engine::Impl::mutate(const View& view, const Submission& submission) {
  Findings warnings;
  const Value stamped = with_admin_stamp(view.context, submission, warnings);
  std::optional<Submission> with_stamp;
  if (stamped.view().exists()) {
    with_stamp.emplace(submission).object = stamped;
    with_stamp->outlives_mutation = false;
  }
  Mutation mutation = queuegate::mutate(view.context, with_stamp ? *with_stamp : submission);
  if (view.must_retry()) {
    return {.object = submission.object, .decision = retry_instead_of(mutation.decision)};
  }
  append(mutation.warnings, std::move(warnings));
  warn_of_restored_stamps(*view.policy, submission, mutation);
  return mutation;
}

Mutation Engine::mutate(Submission submission) {
  const Impl::View view(*impl_);
  submission.arrival =
      impl_->arrivals.arrival_for(held_stamp_of(submission.object), submission.user, view.context.now);
  Mutation mutation = Impl::mutate(view, submission);
  if (held_stamp_of(mutation.object) == submission.arrival) {
    impl_->arrivals.remember(*submission.arrival, submission.user);
  }
  if (becomes_schedulable(submission, mutation)) {
    const JsonView stored_uid = submission.old_object["metadata"]["uid"];
    const bool has_true_owner = mutation.decision.from_controller || stored_uid.exists();
    const std::string owner = impl_->ledger.charged_uid(
        charged_through(mutation.object)
            .value_or(has_true_owner ? controller_of(mutation.object).value_or(Owner()).uid : ""));
    impl_->avoid_reserved_nodes(owner.empty() ? stored_uid.str() : owner, mutation.object);
  }
  return mutation;
}

Decision Engine::validate(const Submission& submission, bool dry_run) {
  if (const std::optional<Time> arrival = held_stamp_of(submission.object)) {
    impl_->arrivals.forget(*arrival);
  }
  const Impl::View view(*impl_);
  Decision decision = queuegate::validate(view.context, submission);
  impl_->check_line(view, submission, MissingDependency::refuse, decision);
  if (view.must_retry()) {
    return retry_instead_of(decision);
  }
  if (!decision.charge_request) {
    return decision;
  }
  // A ledger that is not ready records nothing. It then passes only what no limit or budget counts.
  ChargeResult result;
  if (dry_run || !can_grant()) {
    result.assessment = view.reader.assess(decision.charge_request->record);
    result.grant =
        result.assessment.admits(decision.charge_request->record) ? Grant::granted : Grant::no_room;
  } else {
    result = impl_->ledger.charge(*decision.charge_request);
  }
  // The Lease may have run out during the decision, and the next leader would know nothing of this grant.
  if (view.must_retry() || (result.assessment.depends_on_usage && !can_grant())) {
    return retry_instead_of(decision);
  }
  if (result.grant != Grant::granted) {
    deny_ungranted(result, decision);
  }
  impl_->warn_of_wait(view, decision);
  return decision;
}

Mutation Engine::preview(const Submission& submission, const ClusterState* cluster) const {
  const Impl::View view(*impl_, cluster);
  Mutation mutation = Impl::mutate(view, submission);
  Submission mutated = submission;
  mutated.object = mutation.object;
  impl_->check_line(view, mutated, MissingDependency::warn, mutation.decision);
  impl_->warn_of_wait(view, mutation.decision);
  return mutation;
}

}  // namespace queuegate
