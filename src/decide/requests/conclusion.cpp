#include <algorithm>

#include "checks/checks.hpp"
#include "edits/stamping.hpp"
#include "fields/assignments.hpp"
#include "requests/requests.hpp"

namespace queuegate {

std::string_view name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::allow: return "allow";
    case Verdict::hold: return "hold";
    case Verdict::deny: return "deny";
    case Verdict::retry: return "retry";
    case Verdict::skip: break;
  }
  return "skip";
}

Decision conclude(const Subject& subject, Outcome outcome) {
  Decision decision{.verdict = Verdict::allow,
                    .findings = std::move(outcome.findings),
                    .user = subject.identity.user,
                    .costs = std::move(outcome.costs)};
  if (has_error(decision.findings)) {
    decision.verdict = Verdict::deny;
    decision.temporary = outcome.temporary;
    // What would have followed an admission is noise beside a refusal.
    std::erase_if(decision.findings, [](const Finding& finding) { return describes_wait(finding.code); });
    decision.misses_kueue_object =
        subject.policy.kueue.on &&
        std::ranges::any_of(decision.findings, may_lack_kueue_object, &Finding::code);
  } else if (std::ranges::find(decision.findings, Code::held, &Finding::code) != decision.findings.end()) {
    decision.verdict = Verdict::hold;
  }
  if (outcome.record) {
    decision.queue = outcome.record->queue;
    decision.flavors = all_flavors(*outcome.record);
    decision.pods = outcome.record->pod_count();
    decision.total = outcome.record->total();
    if (decision.verdict != Verdict::deny) {
      decision.charge_request = ChargeRequest{.record = std::move(*outcome.record)};
    }
  }
  return decision;
}

void deny_ungranted(const ChargeResult& result, Decision& decision) {
  const WorkloadRecord& record = decision.charge_request->record;
  if (result.grant == Grant::no_room) {
    decision.findings = shortfall_findings(result.assessment, record);
    for (const Excess& excess : result.assessment.excesses) {
      if (excess.charge.enforced() && (!excess.charge.waits() || record.state != WorkloadState::held)) {
        decision.findings.push_back(in_words_of(excess.charge, record, over_limit_finding(excess)));
      }
    }
  } else {
    decision.findings = {
        {.code = Code::over_limit,
         .message = result.grant == Grant::outdated
                        ? "an earlier submission was allowed and has not been seen stored yet"
                        : "too many earlier submissions were allowed and have not been seen stored yet",
         .fix = "submit it again in a moment"}};
  }
  // The workload fitted an instant ago, and a new mutation may find it a place elsewhere.
  decision.verdict = Verdict::deny;
  decision.temporary = true;
  decision.charge_request.reset();
}

Decision only_warn(const Subject& subject, Outcome outcome, const Edits& edits) {
  Decision decision = conclude(subject, std::move(outcome));
  std::erase_if(decision.findings, [](const Finding& finding) { return finding.code == Code::changed; });
  for (Finding& finding : decision.findings) {
    if (finding.severity == Severity::error || finding.code == Code::held) {
      finding.message.insert(0, finding.code == Code::held ? "would be held: " : "would be refused: ");
      finding.severity = Severity::warning;
    }
  }
  for (std::size_t index = 0; decision.verdict != Verdict::deny && index < edits.size(); ++index) {
    decision.findings.push_back({.code = Code::changed,
                                 .severity = Severity::warning,
                                 .message = "would change " + describe_edit(subject, edits[index]),
                                 .pointer = subject.submitted_pointer(edits[index].path)});
  }
  decision.verdict = Verdict::allow;
  decision.temporary = false;
  decision.charge_request.reset();
  return decision;
}

}  // namespace queuegate
