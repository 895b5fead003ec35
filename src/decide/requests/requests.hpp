#pragma once

#include "routing.hpp"

// One pair of functions for each sort of request.
namespace queuegate {

// A workload on its way into a queue: a new one, or one that has not started and changes its place.
struct Entrance {
  const Site& site;
  const Subject& subject;
  Node object;
  Time arrival;
};
Placement place_entrance(const Entrance& entrance);
Judgement judge_entrance(const Entrance& entrance);

Placement place_update(const Site& site, const Submission& submission, const Kind& kind);
Judgement judge_update(const Site& site, const Submission& submission, const Kind& kind);

// A holder is judged on its template, for which it needs no ledger, so one pass serves both phases.
Placement place_holder(const Site& site, const Submission& submission, const Kind& kind);

// For the submitter, or for the user whose stamps a trusted controller hands on.
Subject new_subject(const Site& site, const Submission& submission, const Kind& kind, Node stamps);

// Gives the verdict that the findings call for.
Judgement conclude(const Subject& subject, Outcome outcome);
// In warn mode nothing is refused, held or edited: each becomes a warning of what would have happened.
Judgement only_warn(const Subject& subject, Outcome outcome, const Edits& edits);

}  // namespace queuegate
