// Kueue makes no Workload for a Job whose WorkloadPriorityClass does not exist.
#include <fmt/format.h>

#include "checks/checks.hpp"
#include "queuegate/workload/stamps.hpp"

namespace queuegate {

Findings check_kueue_priority(const Case& placed) {
  const KueueObjects& kueue = placed.subject.policy.kueue;
  const std::string_view name = label_of(placed.workload.object, priority_class_label);
  if (!kueue.on || name.empty() || !kueue.knows("WorkloadPriorityClass") ||
      contains(kueue.priority_classes, name)) {
    return {};
  }
  std::string fix = fmt::format("remove the label {}", priority_class_label);
  if (const std::string guess = closest(name, kueue.priority_classes); !guess.empty()) {
    fix = fmt::format("did you mean {}: {}?", priority_class_label, guess);
  } else if (!kueue.priority_classes.empty()) {
    fix += ", or set it to " + listing(kueue.priority_classes, "or");
  }
  return {{.code = Code::invalid,
           .message = fmt::format("there is no WorkloadPriorityClass {}, so Kueue would never admit {}", name,
                                  placed.subject.noun()),
           .fix = std::move(fix),
           .pointer = placed.subject.submitted_pointer(label_pointer("", priority_class_label))}};
}

}  // namespace queuegate
