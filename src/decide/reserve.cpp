#include "checks/checks.hpp"
#include "queuegate/decide/decide.hpp"

namespace queuegate {

void reserve(Ledger& ledger, Decision& decision, bool dry_run) {
  if (!decision.charge_request || decision.verdict == Verdict::deny) {
    return;
  }
  const ChargeResult reserved = ledger.reserve(*decision.charge_request, dry_run);
  if (reserved.grant == Grant::granted) {
    return;
  }
  if (reserved.grant == Grant::no_room) {
    decision.findings = excess_findings(reserved.assessment, decision.charge_request->record);
    append(decision.findings, shortfall_findings(reserved.assessment, decision.charge_request->record));
  } else {
    decision.findings = {
        {.code = Code::over_limit,
         .message = reserved.grant == Grant::not_ready
                        ? "the usage is not known at this moment"
                        : "too many earlier submissions were allowed and have not been seen stored yet",
         .fix = "submit it again in a moment"}};
  }
  // It had room an instant ago, and a fresh placement may find some elsewhere.
  decision.verdict = Verdict::deny;
  decision.temporary = true;
  decision.charge_request.reset();
}

}  // namespace queuegate
