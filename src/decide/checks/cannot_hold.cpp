// A queue that pauses or waits for nodes must refuse a workload that cannot be held, or it would start at
// once.
#include <fmt/format.h>

#include "checks/checks.hpp"
#include "queuegate/workload/stamps.hpp"

namespace queuegate {

Findings check_cannot_hold(const Case& placed) {
  const Subject& subject = placed.subject;
  const Queue& queue = *placed.queue.spec;
  if (subject.policy.hold_method_of(subject.kind) != HoldMethod::none ||
      (!queue.pause_scheduling && !queue.wait_for_nodes)) {
    return {};
  }
  return {{.code = queue.pause_scheduling ? Code::queue_paused : Code::requirement,
           .message = fmt::format(
               "queue {} {}, and {} cannot wait, because its kind has no suspend flag", placed.queue.name,
               queue.pause_scheduling ? "is paused" : "holds workloads until nodes are free", subject.noun()),
           .fix = queue.pause_scheduling
                      ? "use another queue, or submit again when an administrator has resumed this one"
                      : "use a queue that does not have waitForNodes",
           .pointer = label_pointer("", queue_label),
           .source = queue.source}};
}

}  // namespace queuegate
