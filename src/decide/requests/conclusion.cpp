#include <algorithm>

#include "edits/stamping.hpp"
#include "fields/assignments.hpp"
#include "requests/requests.hpp"

namespace queuegate {

std::string_view name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::allow: return "allow";
    case Verdict::hold: return "hold";
    case Verdict::deny: return "deny";
    case Verdict::skip: break;
  }
  return "skip";
}

Decision conclude(const Subject& subject, Outcome outcome) {
  Decision decision{.verdict = Verdict::allow,
                    .findings = std::move(outcome.findings),
                    .user = subject.identity.user,
                    .cost = outcome.cost};
  if (has_error(decision.findings)) {
    decision.verdict = Verdict::deny;
    decision.temporary = outcome.temporary;
    // What would have followed an admission is noise beside a refusal.
    std::erase_if(decision.findings, [](const Finding& finding) {
      return finding.code == Code::held || finding.code == Code::queued;
    });
    decision.misses_kueue_object =
        subject.policy.kueue.on && std::ranges::any_of(decision.findings, [](const Finding& finding) {
          return finding.code == Code::queue_missing || finding.code == Code::queue_unknown ||
                 finding.code == Code::no_route || finding.code == Code::no_flavor ||
                 finding.code == Code::invalid || finding.code == Code::access_denied;
        });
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
