#pragma once

#include <string>
#include <vector>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/units/time.hpp"
#include "queuegate/workload/kind.hpp"

namespace queuegate::status {

// The objects that say why a workload is not running. A field is empty if its object could not be read.
struct Evidence {
  const Kind* kind = nullptr;
  Value object;
  // The dated_status() of the workload's queue.
  Value queue;
  std::vector<Value> events;
  std::vector<Value> pods;
  // The Workload object that Kueue made for the workload.
  Value kueue_workload;

  // The workload's entry in the queue's line.
  [[nodiscard]] JsonView place_in_line() const;
};

// Says in a few lines that the workload is running, or why it is not.
std::string explain(const Evidence& evidence, Time now);

}  // namespace queuegate::status
