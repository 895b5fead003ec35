#pragma once

#include "routing.hpp"

// One pair of functions for each sort of request.
namespace queuegate {

// A workload on its way into a queue: a new one, or one that has not started and changes its place.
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

// A holder is judged on its template, for which it needs no ledger, so one pass serves both phases.
Mutation mutate_template_owner(const DecisionContext& context, const Submission& submission,
                               const Kind& kind);

// For the submitter, or for the user whose stamps a trusted controller hands on.
Subject new_subject(const DecisionContext& context, const Submission& submission, const Kind& kind,
                    JsonView stamps);

// Gives the verdict that the findings call for.
Decision conclude(const Subject& subject, Outcome outcome);
// In warn mode nothing is refused, held or edited: each becomes a warning of what would have happened.
Decision only_warn(const Subject& subject, Outcome outcome, const Edits& edits);

}  // namespace queuegate
