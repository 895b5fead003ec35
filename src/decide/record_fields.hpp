#pragma once

#include <vector>

#include "subject.hpp"

// From a workload to the ledger's facts.
namespace queuegate {

// Fills in what follows from the object itself. The groups' flavors stay as they are.
void read_size_and_labels(const Subject& subject, const Workload& workload, WorkloadRecord& record);

// Those of the rules that have both a `when` and limits.
Strings conditional_rule_names(const std::vector<const Rule*>& met);

// The rules whose `when` a workload met as it was submitted, before its edits.
std::vector<const Rule*> rules_met_before_edits(const Subject& subject, JsonView object);

// Those of the rules that match the workload in its queue.
std::vector<const Rule*> rules_covering(const std::vector<const Rule*>& met, const WorkloadRecord& record);

// Of a stored workload, whether or not it has a queue.
WorkloadRecord stored_record(const Subject& subject, const Workload& workload);

// For each pod set: the flavors that it is stamped with, and its demands before they were injected.
std::vector<Strings> stamped_flavors(const Workload& workload);
std::vector<NodeDemands> demands_before_flavors(const Workload& workload);

}  // namespace queuegate
