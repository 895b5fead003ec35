#pragma once

#include <optional>
#include <vector>

#include "nodes/node_planner.hpp"
#include "obstacle.hpp"
#include "queuegate/ledger/quota/charges.hpp"

namespace queuegate::schedule {

// A held workload on one flavor, and what stands in its way there.
struct Candidate {
  RecordPtr record;
  // Null for a queue that is gone.
  const Queue* queue = nullptr;
  // Of its limits and its budget, those that a release answers to.
  std::vector<Charge> limits;
  std::optional<Bill> bill;

  // The narrowest, or one that lasts.
  std::optional<Obstacle> obstacle;
  std::vector<std::size_t> full_limits;
  bool over_budget = false;
  NodeFit nodes;

  // `stored` is the workload on the flavor that it has, if `facts` moves it to another.
  static Candidate of(const Policy& policy, RecordPtr record, const WorkloadRecord* stored = nullptr);
  void meet(Obstacle found);
};

}  // namespace queuegate::schedule
