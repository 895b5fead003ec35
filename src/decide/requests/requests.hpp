#pragma once

#include "routing.hpp"

// One pair of functions for each sort of request.
namespace queuegate {

// A workload on its way into a queue. It is new, or it has not started and is given another queue or other
// nodes.
struct CreateRequest {
  const DecisionContext& context;
  const Subject& subject;
  JsonView object;
  Time arrival;
  // See Submission.
  bool outlives_mutation = false;
};
Mutation mutate_create(const CreateRequest& create);
Decision validate_create(const CreateRequest& create);

Mutation mutate_update(const DecisionContext& context, const Submission& submission, const Kind& kind);
Decision validate_update(const DecisionContext& context, const Submission& submission, const Kind& kind);

// A template is not charged, so the ledger plays no part and one function serves both phases.
Mutation mutate_template_owner(const Submission& submission, const Subject& subject);
// The queue that an object names for itself, or a template owner for what it makes.
std::string_view own_queue_label(const Kind& kind, JsonView object);

// A wrapper with a suspend flag is what is held, since its operator would overwrite a child's flag. It is
// therefore charged like a workload, provided that it has a queue and that its children name no other.
bool is_charged_wrapper(const Subject& subject, JsonView wrapper);
Mutation mutate_checked_wrapper(const Submission& submission, const Subject& subject);
Decision validate_checked_wrapper(const Submission& submission, const Subject& subject);

// A child gets no edits, since its owner's templates have them.
Mutation mutate_child(const DecisionContext& context, const Submission& submission, const Kind& kind);
Decision validate_child(const DecisionContext& context, const Submission& submission, const Kind& kind);
// Whether a child of this workload must get the scheduling gate. `owner` may be null.
bool needs_scheduling_gate(const Kind& kind, JsonView child, const RecordPtr& owner);
// The ledger's record of the object's controller, or null.
RecordPtr find_controller(const DecisionContext& context, JsonView object, std::string_view ns);
// Refuses, for a moment, a child whose controller the ledger should have and does not.
Decision refuse_child_of_unseen_owner(const DecisionContext& context, JsonView child);

Decision validate_activation(const DecisionContext& context, const Submission& submission);

// The refusal of an object that mutation should have changed.
Finding stale_mutation();

// Gives the verdict that the findings call for.
Decision conclude(const Subject& subject, Outcome outcome);
// In warn mode nothing is refused, held or edited: each becomes a warning of what would have happened.
Decision only_warn(const Subject& subject, Outcome outcome, const Edits& edits);

}  // namespace queuegate
