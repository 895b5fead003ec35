#pragma once

#include <optional>
#include <vector>

#include "edits/draft.hpp"
#include "subject.hpp"

namespace queuegate {

// A placement that was made before, to be judged rather than made again.
struct EarlierChoice {
  // As it will be stored.
  const Workload& actual;
  std::string queue;
  std::vector<Strings> flavors;
};

struct Outcome {
  Findings findings;
  // Every error rests on reservations or on workloads being deleted.
  bool temporary = false;
  // Absent if it reached no queue that runs workloads.
  std::optional<WorkloadRecord> record;
  std::vector<const Rule*> rules;
  std::optional<Money> cost;
};

struct Routing {
  const Subject& subject;
  // Null where usage plays no part.
  const Ledger* ledger = nullptr;
  const EarlierChoice* earlier_choice = nullptr;
  // Its place in the line, should it be held.
  Time arrival;
};

// The whole decision on a workload as it was submitted. The draft ends with the winning queue's edits.
Outcome route(const Routing& routing, Draft& draft);

// Whether the ledger's findings are all the errors that there are, and may be gone in a moment.
bool is_temporary(const Findings& findings, const Assessment& assessment, const WorkloadRecord& record);

}  // namespace queuegate
