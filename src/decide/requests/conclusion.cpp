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

Judgement conclude(const Subject& subject, Outcome outcome) {
  Judgement judgement{.verdict = Verdict::allow,
                      .findings = std::move(outcome.findings),
                      .user = subject.identity.user,
                      .cost = outcome.cost};
  if (has_error(judgement.findings)) {
    judgement.verdict = Verdict::deny;
    judgement.temporary = outcome.temporary;
    // What would have followed an admission is noise beside a refusal.
    std::erase_if(judgement.findings, [](const Finding& finding) {
      return finding.code == Code::held || finding.code == Code::queued;
    });
    judgement.misses_kueue_object =
        subject.policy.kueue.on && std::ranges::any_of(judgement.findings, [](const Finding& finding) {
          return finding.code == Code::queue_missing || finding.code == Code::queue_unknown ||
                 finding.code == Code::no_route || finding.code == Code::no_flavor ||
                 finding.code == Code::invalid || finding.code == Code::access_denied;
        });
  } else if (std::ranges::find(judgement.findings, Code::held, &Finding::code) != judgement.findings.end()) {
    judgement.verdict = Verdict::hold;
  }
  if (outcome.facts) {
    judgement.queue = outcome.facts->queue;
    judgement.flavors = all_flavors(*outcome.facts);
    judgement.pods = outcome.facts->pod_count();
    judgement.total = outcome.facts->total();
    if (judgement.verdict != Verdict::deny) {
      judgement.claim = Claim{.facts = std::move(*outcome.facts)};
    }
  }
  return judgement;
}

Judgement only_warn(const Subject& subject, Outcome outcome, const Edits& edits) {
  Judgement judgement = conclude(subject, std::move(outcome));
  std::erase_if(judgement.findings, [](const Finding& finding) { return finding.code == Code::changed; });
  for (Finding& finding : judgement.findings) {
    if (finding.severity == Severity::error || finding.code == Code::held) {
      finding.message.insert(0, finding.code == Code::held ? "would be held: " : "would be refused: ");
      finding.severity = Severity::warning;
    }
  }
  for (std::size_t index = 0; judgement.verdict != Verdict::deny && index < edits.size(); ++index) {
    judgement.findings.push_back({.code = Code::changed,
                                  .severity = Severity::warning,
                                  .message = "would change " + describe_edit(subject, edits[index]),
                                  .pointer = subject.submitted_pointer(edits[index].path)});
  }
  judgement.verdict = Verdict::allow;
  judgement.temporary = false;
  judgement.claim.reset();
  return judgement;
}

}  // namespace queuegate
