#pragma once

#include "queuegate/workload/progress.hpp"
#include "requests/requests.hpp"

namespace queuegate {

// What both phases need to know of a person's update of a workload.
struct Update {
  Update(const DecisionContext& where, const Submission& request, const Kind& kind);

  // A workload that has not started is placed afresh when its queue or its nodes change.
  [[nodiscard]] bool moves(JsonView object) const;
  // For that placement: it keeps its place in the line only within its queue.
  [[nodiscard]] Time arrival(JsonView object) const;
  // A workload with no owner on record becomes the mover's.
  [[nodiscard]] Subject mover() const;
  // It takes the hold off, and is not the release that the dispatcher reserved.
  [[nodiscard]] bool jumps_line() const;

  const DecisionContext& context;
  const Submission& submission;
  JsonView old_object;
  // Its owner, whoever makes the request.
  Subject subject;
  Progress before;
  bool was_held = false;
  // Its controller is charged for it.
  bool is_child = false;
  // No policy applies: the site only warns, the requester is exempt, or the workload has finished.
  bool unenforced = false;
  // What the dispatcher reserved, if this request may be its release.
  RecordPtr release;
};

// Whether any pod set's nodeSelector or required affinity differs.
bool nodes_differ(const Kind& kind, JsonView first, JsonView second);

}  // namespace queuegate
