#include "queuegate/decide/decide.hpp"

#include "queuegate/workload/stamps.hpp"
#include "requests/forbidden_changes.hpp"
#include "requests/operator_refusals.hpp"
#include "requests/request.hpp"
#include "requests/requests.hpp"
#include "requests/size_limits.hpp"
#include "trust.hpp"

namespace queuegate {
namespace {

Time arrival_of(const DecisionContext& context, const Submission& submission) {
  return submission.arrival.value_or(
      parse_time(annotation_of(submission.object, stamp::held)).value_or(context.now));
}

// An object that is too large or has a value of the wrong type is refused before any check reads it.
std::optional<Decision> refusal_unread(const DecisionContext& context, const Submission& submission,
                                       const Request& request) {
  const bool is_read = request.sort == Sort::create || request.sort == Sort::update ||
                       request.sort == Sort::template_owner || request.sort == Sort::checked_wrapper;
  Findings findings =
      is_read ? unreadable_object_findings(context.policy, submission, *request.kind) : Findings();
  if (findings.empty()) {
    return std::nullopt;
  }
  return Decision{.verdict = Verdict::deny, .findings = std::move(findings), .user = submission.user};
}

// A Pod would count as its owner's, and any child of an operator's kind would be charged twice.
bool must_not_name_charged_owner(const Policy& policy, const Submission& submission, const Request& request) {
  const Kind* owner = owner_kind(policy, submission.object);
  return !request.trusted && !request.parent &&
         (request.kind->is_pod() ||
          (owner != nullptr && (owner->is_custom_workload() || owner->is_wrapper())));
}

// Adds what follows from who made the request.
Decision add_requester_checks(const DecisionContext& context, const Submission& submission,
                              const Request& request, Decision decision) {
  if (request.sort == Sort::create && decision.charge_request &&
      must_not_name_charged_owner(context.policy, submission, request)) {
    if (Findings forged = check_owner_reference(context.ledger, submission.object); !forged.empty()) {
      decision = {.verdict = Verdict::deny, .findings = std::move(forged), .user = decision.user};
    }
  }
  decision.from_controller = request.trusted;
  if (request.trusted && decision.charge_request && !submission.old_object.exists()) {
    decision.charge_request->maker_uid = controller_of(submission.object).value_or(Owner()).uid;
  }
  explain_to_operator(context, submission, request, decision);
  return decision;
}

Decision passed(const Request& request) {
  return {.verdict = request.sort == Sort::not_gated ? Verdict::skip : Verdict::allow};
}

Mutation mutate_request(const DecisionContext& context, const Submission& submission,
                        const Request& request) {
  if (std::optional<Decision> refusal = refusal_unread(context, submission, request)) {
    return {.object = submission.object, .decision = std::move(*refusal)};
  }
  switch (request.sort) {
    case Sort::template_owner: return mutate_template_owner(submission, request.subject());
    case Sort::checked_wrapper: return mutate_checked_wrapper(submission, request.subject());
    case Sort::child: return mutate_child(context, submission, *request.kind);
    case Sort::update: return mutate_update(context, submission, *request.kind);
    case Sort::create:
      return mutate_create({.context = context,
                            .subject = request.subject(),
                            .object = submission.object,
                            .arrival = arrival_of(context, submission),
                            .outlives_mutation = submission.outlives_mutation});
    case Sort::child_of_unseen_wrapper:
      return {.object = submission.object,
              .decision = refuse_child_of_unseen_owner(context, submission.object)};
    case Sort::not_gated:
    case Sort::untouched:
    case Sort::activation: break;
  }
  return {.object = submission.object, .decision = passed(request)};
}

Decision validate_request(const DecisionContext& context, const Submission& submission,
                          const Request& request) {
  if (std::optional<Decision> refusal = refusal_unread(context, submission, request)) {
    return std::move(*refusal);
  }
  switch (request.sort) {
    case Sort::template_owner: return mutate_template_owner(submission, request.subject()).decision;
    case Sort::checked_wrapper: return validate_checked_wrapper(submission, request.subject());
    case Sort::child: return validate_child(context, submission, *request.kind);
    case Sort::update: return validate_update(context, submission, *request.kind);
    case Sort::create:
      return validate_create({.context = context,
                              .subject = request.subject(),
                              .object = submission.object,
                              .arrival = arrival_of(context, submission)});
    case Sort::activation: return validate_activation(context, submission);
    case Sort::child_of_unseen_wrapper: return refuse_child_of_unseen_owner(context, submission.object);
    case Sort::not_gated:
    case Sort::untouched: break;
  }
  return passed(request);
}

}  // namespace

Mutation mutate(const DecisionContext& context, const Submission& submission) {
  const Request request(context, submission);
  Mutation mutation = mutate_request(context, submission, request);
  mutation.decision = add_requester_checks(context, submission, request, std::move(mutation.decision));
  return mutation;
}

Decision validate(const DecisionContext& context, const Submission& submission) {
  const Request request(context, submission);
  return add_requester_checks(context, submission, request, validate_request(context, submission, request));
}

}  // namespace queuegate
