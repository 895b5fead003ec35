#include "queuegate/decide/decide.hpp"

#include "checks/checks.hpp"
#include "queuegate/workload/stamps.hpp"
#include "requests/forbidden_changes.hpp"
#include "requests/requests.hpp"
#include "requests/size_limits.hpp"
#include "trust.hpp"

namespace queuegate {
namespace {

enum class Sort : std::uint8_t { not_gated, untouched, child, holder, update, entrance };

// What sort of request it is, from the request alone.
struct Request {
  Request(const Site& site, const Submission& submission)
      : object(submission.object),
        kind(site.policy.find_kind(group_of(object["apiVersion"].text()), object["kind"].text())) {
    if (kind == nullptr || kind->role == Role::link) {
      return;
    }
    const bool is_update = submission.old_object.exists();
    // The old object's owner, so that no ownerReference can be added to gain trust.
    trusted = is_trusted(site.policy, *kind, is_update ? submission.old_object : object, submission.user);
    owner = trusted ? owner_kind(site.policy, object) : nullptr;
    if ((trusted && is_update) || is_mirror_pod(submission) ||
        (kind->role == Role::holder && owner != nullptr)) {
      sort = Sort::untouched;
    } else if (kind->role == Role::holder) {
      sort = Sort::holder;
    } else if (is_update) {
      sort = Sort::update;
    } else {
      sort = owner != nullptr && passes_as_child(site) ? Sort::child : Sort::entrance;
    }
    if (sort != Sort::untouched && sort != Sort::child) {
      too_wide = width_refusal(site.policy, submission, *kind);
    }
  }

  Node object;
  const Kind* kind = nullptr;
  bool trusted = false;
  // Only where a trusted controller says so.
  const Kind* owner = nullptr;
  Sort sort = Sort::not_gated;
  std::optional<Finding> too_wide;

 private:
  // The kubelet's record of a static pod, which runs whatever we say.
  [[nodiscard]] bool is_mirror_pod(const Submission& submission) const {
    return kind->is_pod() && submission.user.starts_with("system:node:") &&
           !annotation_of(object, "kubernetes.io/config.mirror").empty();
  }

  [[nodiscard]] bool passes_as_child(const Site& site) const {
    switch (owner->role) {
      case Role::workload: return true;
      // A link may also stand alone, and then nothing is charged for its pods.
      case Role::link: return site.ledger.covers(controller_of(object).value_or(Owner()).uid);
      // A service older than queuegate.
      case Role::holder: return kind->is_pod() && annotation_of(object, stamp::user).empty();
    }
    return false;
  }
};

Subject entering_subject(const Site& site, const Submission& submission, const Request& request) {
  // Nothing has checked the stamps in a link's templates.
  const bool believed = request.trusted && (request.owner == nullptr || request.owner->role != Role::link);
  Subject subject = new_subject(site, submission, *request.kind, believed ? request.object : Node());
  if (request.owner != nullptr && request.owner->role == Role::holder) {
    const bool of_deployment =
        request.owner->api.kind == "ReplicaSet" && !label_of(request.object, "pod-template-hash").empty();
    subject.origin = Origin::holder_child;
    subject.identity.submitted_kind = of_deployment ? "Deployment" : request.owner->api.kind;
  }
  return subject;
}

Time arrival_of(const Site& site, const Submission& submission) {
  return submission.arrival.value_or(
      parse_time(annotation_of(submission.object, stamp::held)).value_or(site.now));
}

// Adds what follows from who made the request.
Judgement signed_off(const Site& site, const Request& request, Judgement judgement) {
  judgement.from_controller = request.trusted;
  if (request.sort != Sort::entrance || !judgement.claim) {
    return judgement;
  }
  if (request.trusted) {
    judgement.claim->maker_uid = controller_of(request.object).value_or(Owner()).uid;
  } else if (Findings forged =
                 request.kind->is_pod() ? check_owner_reference(site.ledger, request.object) : Findings();
             !forged.empty()) {
    return {.verdict = Verdict::deny, .findings = std::move(forged), .user = judgement.user};
  }
  return judgement;
}

Judgement passed(const Request& request) {
  return {.verdict = request.sort == Sort::not_gated ? Verdict::skip : Verdict::allow};
}

Judgement refused_unread(const Submission& submission, const Finding& finding) {
  return {.verdict = Verdict::deny, .findings = {finding}, .user = submission.user};
}

Placement place_request(const Site& site, const Submission& submission, const Request& request) {
  if (request.too_wide) {
    return {.object = request.object, .judgement = refused_unread(submission, *request.too_wide)};
  }
  switch (request.sort) {
    case Sort::holder: return place_holder(site, submission, *request.kind);
    case Sort::update: return place_update(site, submission, *request.kind);
    case Sort::entrance:
      return place_entrance({.site = site,
                             .subject = entering_subject(site, submission, request),
                             .object = request.object,
                             .arrival = arrival_of(site, submission)});
    default: break;
  }
  Placement placement{.object = request.object, .judgement = passed(request)};
  if (request.sort == Sort::child) {
    // With these it would pass for a workload of its own.
    set_annotation(placement.object, "", stamp::edits, "");
    set_annotation(placement.object, "", stamp::held, "");
  }
  return placement;
}

Judgement judge_request(const Site& site, const Submission& submission, const Request& request) {
  if (request.too_wide) {
    return refused_unread(submission, *request.too_wide);
  }
  switch (request.sort) {
    case Sort::holder: return place_holder(site, submission, *request.kind).judgement;
    case Sort::update: return judge_update(site, submission, *request.kind);
    case Sort::entrance:
      return judge_entrance({.site = site,
                             .subject = entering_subject(site, submission, request),
                             .object = request.object,
                             .arrival = arrival_of(site, submission)});
    default: return passed(request);
  }
}

}  // namespace

Subject new_subject(const Site& site, const Submission& submission, const Kind& kind, Node stamps) {
  Subject subject{.policy = site.policy,
                  .cluster = site.cluster,
                  .kind = kind,
                  .identity = identity_of(kind, submission.object, submission.ns, site.now),
                  .namespace_assumed = submission.namespace_assumed};
  const std::string_view preset = annotation_of(stamps, stamp::user);
  // An exported manifest still has the time at which its original was made.
  subject.identity.created = std::chrono::floor<Seconds>(site.now);
  subject.identity.user = preset.empty() ? std::string_view(submission.user) : preset;
  subject.identity.groups = preset.empty() ? named_groups(site.policy, submission.ns, submission.groups)
                                           : decode_groups(annotation_of(stamps, stamp::groups));
  subject.applicant = subject.identity.user;
  subject.applicant_groups = subject.identity.groups;
  return subject;
}

Placement place(const Site& site, const Submission& submission) {
  const Request request(site, submission);
  Placement placement = place_request(site, submission, request);
  placement.judgement = signed_off(site, request, std::move(placement.judgement));
  return placement;
}

Judgement judge(const Site& site, const Submission& submission) {
  const Request request(site, submission);
  return signed_off(site, request, judge_request(site, submission, request));
}

}  // namespace queuegate
