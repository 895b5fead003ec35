#pragma once

#include <optional>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/units/time.hpp"
#include "queuegate/workload/kind.hpp"

namespace queuegate {

// How far a stored workload has come.
struct Progress {
  bool suspended = false;
  // Started once, so that its place on the nodes is fixed.
  bool ever_started = false;
  // Its wall time runs.
  bool running = false;
  // A suspended Job whose pods have not all stopped yet still has some.
  bool has_pods = false;
  bool finished = false;
  // The latest start and the end, where the object records them.
  std::optional<Time> started;
  std::optional<Time> ended;
};

Progress read_progress(const Kind& kind, JsonView object);

// The longest of the kind's wall times, and under Kueue no more than maxExecTime. Nothing is endless.
std::optional<Seconds> read_wall_time(const Kind& kind, JsonView object, bool under_kueue);

}  // namespace queuegate
