#pragma once

#include <string>
#include <vector>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/units/time.hpp"
#include "queuegate/workload/kind.hpp"

namespace queuegate::status {

// What a namespace holds about one of its workloads. Whatever could not be read is left empty.
struct Evidence {
  const Kind* kind = nullptr;
  Value object;
  // The `status` of its queue's QueueStatus.
  Value queue;
  std::vector<Value> events;
  std::vector<Value> pods;
  // Kueue's Workload for it.
  Value kueue_workload;

  // Its entry in the queue's line.
  [[nodiscard]] JsonView place_in_line() const;
};

// Why the workload is not running, or that it is, in a few lines.
std::string explain(const Evidence& evidence, Time now);

}  // namespace queuegate::status
