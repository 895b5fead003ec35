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
};
Mutation mutate_create(const CreateRequest& create);
Decision validate_create(const CreateRequest& create);

Mutation mutate_update(const DecisionContext& context, const Submission& submission, const Kind& kind);
Decision validate_update(const DecisionContext& context, const Submission& submission, const Kind& kind);

// A template is not charged, so the ledger plays no part and one function serves both phases.
Mutation mutate_template_owner(const DecisionContext& context, const Submission& submission,
                               const Kind& kind);

// The subject's user is the submitter, or the user in `stamps` if a trusted controller hands those on.
Subject new_subject(const DecisionContext& context, const Submission& submission, const Kind& kind,
                    JsonView stamps);

// Gives the verdict that the findings call for.
Decision conclude(const Subject& subject, Outcome outcome);
// In warn mode nothing is refused, held or edited: each becomes a warning of what would have happened.
Decision only_warn(const Subject& subject, Outcome outcome, const Edits& edits);

}  // namespace queuegate
