#pragma once

#include "queuegate/decide/decision.hpp"
#include "queuegate/ledger/reader.hpp"
#include "queuegate/policy/model/policy.hpp"
#include "queuegate/workload/cluster_state.hpp"

// The decisions themselves, which change nothing. Only the Engine calls them.
namespace queuegate {

// All that a decision reads besides the object.
struct DecisionContext {
  const Policy& policy;
  const ClusterState& cluster;
  const LedgerReader& ledger;
  Time now;
};

// Picks the queue and the flavor, and makes the edits. Mutating the result again changes nothing.
Mutation mutate(const DecisionContext& context, const Submission& submission);

// Decides on an object that mutate() has been through, in the queue and on the flavors that it was given.
Decision validate(const DecisionContext& context, const Submission& submission);

// Turns an allowing decision into a temporary denial, because the ledger did not grant its charge.
void deny_ungranted(const ChargeResult& result, Decision& decision);

}  // namespace queuegate
