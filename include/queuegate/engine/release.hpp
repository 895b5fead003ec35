#pragma once

#include <cstdint>

#include "queuegate/base/json/json.hpp"

namespace queuegate {

// The write that starts one held workload. It is complete: it needs no edit from the mutating webhook.
struct Release {
  // The object as it will be. It is null if the workload must not be released now, because the object or the
  // ledger has changed since the plan; nothing then needs to be reported.
  Value object;
  // The JSON Patch that gives that object. The API server refuses it if the stored object has changed.
  Value patch;

  explicit operator bool() const { return object.view().exists(); }
};

enum class ReleaseOutcome : std::uint8_t {
  stored,
  // The object has changed or is gone, and the watch will bring that change.
  conflict,
  // The patch was not stored, and is likely to be refused again.
  refused,
  // The patch was not stored, but may be in a moment.
  unavailable,
  // The patch may have been stored, so its charge stays until the watch or a GET tells.
  unknown,
};

enum class NextStep : std::uint8_t {
  // Go on with the plan's next release.
  go_on,
  // The workload keeps its turn, and later releases would overtake it. Pause, then plan again.
  pause,
  // The workload is passed over for a while. Plan again at once, since its capacity is free for others.
  plan_again,
};

}  // namespace queuegate
