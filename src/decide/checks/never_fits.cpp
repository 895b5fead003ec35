// A workload that exceeds a limit on its own is refused, however long it could wait.
#include <fmt/format.h>

#include "checks/checks.hpp"

namespace queuegate {

Findings check_never_fits(const Case& placed) {
  Findings findings;
  for (const Charge& charge : placed.charges.limits) {
    for (const auto& [resource, amount] : charge.amount) {
      const Quantity most = charge.max.get(resource);
      if (amount <= most) {
        continue;
      }
      Finding finding{
          .code = Code::never_fits,
          .message = fmt::format("{} needs {} {}, but the whole limit of {} is {}", placed.subject.noun(),
                                 amount.str(resource), resource, charge.scope(), most.str(resource)),
          .fix = most.is_zero() ? "use another queue"
                                : fmt::format("ask for at most {} {} over all the pods that run at once",
                                              most.str(resource), resource),
          .pointer = size_pointer(placed.subject, placed.workload)};
      findings.push_back(in_words_of(charge, placed.record, std::move(finding)));
    }
  }
  return findings;
}

}  // namespace queuegate
