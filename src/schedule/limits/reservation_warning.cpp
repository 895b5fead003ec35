#include <fmt/format.h>

#include "capacity.hpp"
#include "obstacle.hpp"
#include "queuegate/schedule/schedule.hpp"

namespace queuegate::schedule {

void warn_of_reservation(const Policy& policy, const Plan& plan, Time now, Decision& decision) {
  if (plan.reserved_limits.empty() || decision.verdict != Verdict::allow || !decision.charge_request ||
      !is_in_line(decision.charge_request->record)) {
    return;
  }
  const WorkloadRecord& record = decision.charge_request->record;
  const Charges charges = charges_of(policy, record);
  for (const Charge& charge : charges.limits) {
    const auto reserved = plan.reserved_limits.find(charge.account);
    if (reserved == plan.reserved_limits.end() || !charges.queue ||
        charges.queue->spec->priority > reserved->second.priority ||
        reserved->second.reservation.ends_in_time(end_of(record, now))) {
      continue;
    }
    const ReservedCapacity& reservation = reserved->second.reservation;
    if (const Resources::Entry* lack = first_lack(reservation.spare, charge.amount)) {
      const bool could_backfill = reservation.until && *reservation.until > now;
      decision.verdict = Verdict::hold;
      decision.findings.push_back(
          {.code = Code::held,
           .severity = Severity::warning,
           .message = fmt::format("it waits its turn: it needs {} {}, and what {} has free is {}", lack->name,
                                  lack->amount.str(lack->name), charge.scope(), kept_for_another),
           .fix = could_backfill
                      ? "to start sooner, ask for a wall time that ends by " + format_time(*reservation.until)
                      : "",
           .source = charge.limit->source});
      return;
    }
  }
}

}  // namespace queuegate::schedule
