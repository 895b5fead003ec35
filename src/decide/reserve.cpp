#include "checks/checks.hpp"
#include "queuegate/decide/decide.hpp"

namespace queuegate {

void reserve(Ledger& ledger, Judgement& judgement, bool dry_run) {
  if (!judgement.claim || judgement.verdict == Verdict::deny) {
    return;
  }
  const Reserved reserved = ledger.reserve(*judgement.claim, dry_run);
  if (reserved.grant == Grant::granted) {
    return;
  }
  if (reserved.grant == Grant::no_room) {
    judgement.findings = excess_findings(reserved.assessment, judgement.claim->facts);
    append(judgement.findings, shortfall_findings(reserved.assessment, judgement.claim->facts));
  } else {
    judgement.findings = {
        {.code = Code::over_limit,
         .message = reserved.grant == Grant::not_ready
                        ? "the usage is not known at this moment"
                        : "too many earlier submissions were allowed and have not been seen stored yet",
         .fix = "submit it again in a moment"}};
  }
  // It had room an instant ago, and a fresh placement may find some elsewhere.
  judgement.verdict = Verdict::deny;
  judgement.temporary = true;
  judgement.claim.reset();
}

}  // namespace queuegate
