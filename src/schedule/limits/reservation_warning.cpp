#include <fmt/format.h>

#include "capacity.hpp"
#include "obstacle.hpp"
#include "queuegate/schedule/schedule.hpp"

namespace queuegate::dispatch {

void warn_of_reservation(const Policy& policy, const Plan& plan, Time now, Judgement& judgement) {
  if (plan.kept_limits.empty() || judgement.verdict != Verdict::allow || !judgement.claim ||
      !is_in_line(judgement.claim->facts)) {
    return;
  }
  const Facts& facts = judgement.claim->facts;
  const Charges charges = charges_of(policy, facts);
  for (const Charge& charge : charges.limits) {
    const auto kept = plan.kept_limits.find(charge.account);
    if (kept == plan.kept_limits.end() || !charges.queue ||
        charges.queue->spec->priority > kept->second.priority ||
        kept->second.keep.ends_in_time(end_of(facts, now))) {
      continue;
    }
    const Keep& keep = kept->second.keep;
    if (const Resources::Entry* lack = first_lack(keep.spare, charge.amount)) {
      const bool could_backfill = keep.until && *keep.until > now;
      judgement.verdict = Verdict::hold;
      judgement.findings.push_back(
          {.code = Code::held,
           .severity = Severity::warning,
           .message = fmt::format("it waits its turn: it needs {} {}, and what {} has free is {}", lack->name,
                                  lack->amount.str(lack->name), charge.scope(), kept_for_another),
           .fix = could_backfill
                      ? "to start sooner, ask for a wall time that ends by " + format_time(*keep.until)
                      : "",
           .source = charge.limit->source});
      return;
    }
  }
}

}  // namespace queuegate::dispatch
