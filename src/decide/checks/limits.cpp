// A workload that does not fit beside the others is refused, or told that it waits.
#include <fmt/format.h>

#include <algorithm>

#include "checks/checks.hpp"

namespace queuegate {

namespace {

// The assessed amount includes the workload's real pods, which may be larger than its spec says and will end.
bool never_fits(const Assessment& assessment, const WorkloadRecord& record, const Charge& assessed,
                const std::string& resource) {
  return std::ranges::any_of(charges_of(*assessment.policy, record).limits, [&](const Charge& charge) {
    return charge.account == assessed.account && charge.amount.get(resource) > charge.max.get(resource);
  });
}

}  // namespace

Finding in_words_of(const Charge& charge, const WorkloadRecord& record, Finding finding) {
  finding.source = charge.limit->source;
  if (charge.rule == nullptr) {
    return finding;
  }
  const Variables variables{.ns = record.ns, .user = record.user};
  if (!charge.enforced()) {
    finding.severity = Severity::warning;
  }
  if (!charge.rule->message.empty()) {
    finding.message = fmt::format("{} ({})", variables.show(charge.rule->message), finding.message);
  }
  if (!charge.rule->fix.empty()) {
    finding.fix = variables.show(charge.rule->fix);
  }
  return finding;
}

Findings excess_findings(const Assessment& assessment, const WorkloadRecord& record) {
  Findings findings;
  for (const auto& [charge, resource, used, temporary] : assessment.excesses) {
    const Quantity amount = charge.amount.get(resource);
    const Quantity most = charge.max.get(resource);
    const bool waits = charge.waits() && charge.enforced() && !record.is_released();
    // Another check reports a workload that never fits, and one that its owner suspended is not in the line
    // yet.
    if ((amount > most && never_fits(assessment, record, charge, resource)) ||
        (waits && !record.held_since)) {
      continue;
    }
    const std::string usage =
        fmt::format("{} has {} of {} {} in use, and this needs {}", charge.scope(), used.str(resource),
                    most.str(resource), resource, amount.str(resource));
    const Quantity free = most - used;
    const bool could_shrink = free > Quantity() && resource != jobs_resource;
    Finding finding =
        waits
            ? Finding{.code = Code::held,
                      .severity = Severity::warning,
                      .message = "it waits its turn: " + usage}
            : Finding{.code = Code::over_limit,
                      .message = usage,
                      .fix = could_shrink
                                 ? fmt::format(
                                       "ask for at most {} {}, or submit again when other work has finished",
                                       free.str(resource), resource)
                                 : "submit again when other work has finished, or delete some"};
    findings.push_back(in_words_of(charge, record, std::move(finding)));
  }
  return findings;
}

Findings check_limits(const Case& placed) {
  Findings findings = excess_findings(placed.assessment, placed.record);
  for (Finding& finding : findings) {
    finding.pointer = size_pointer(placed.subject, placed.workload);
  }
  return findings;
}

}  // namespace queuegate
