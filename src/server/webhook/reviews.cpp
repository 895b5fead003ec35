#include "queuegate/server/webhook/reviews.hpp"

#include <fmt/format.h>

#include <utility>

namespace queuegate::server {

Reviews::Reviews(Gate& gate, const Ledger& ledger, Role role, const Tls& tls, Senders senders,
                 Metrics& metrics)
    : gate_(gate),
      ledger_(ledger),
      role_(std::move(role)),
      forwarder_(tls),
      senders_(senders),
      metrics_(metrics) {}

Response Reviews::answer(Phase phase, Request& request) {
  if (senders_ == Senders::certified && request.peer() == Peer::stranger) {
    throw Refusal(Status::forbidden, "reviews need a client certificate from an authority of --client-ca");
  }
  request.require_method("POST");
  const std::string& body = request.body();
  const SteadyTime start = SteadyTime::clock::now();
  std::optional<std::string> from_leader = ask_leader(request);
  Response response{.body = from_leader ? std::move(*from_leader) : decide(phase, body)};
  metrics_.count_review(phase, SteadyTime::clock::now() - start);
  return response;
}

std::optional<std::string> Reviews::ask_leader(Request& request) {
  const std::string leader = role_.other_leader();
  if (leader.empty() || Forwarder::was_forwarded(request)) {
    return std::nullopt;
  }
  std::optional<Reply> reply = forwarder_.forward(leader, request);
  const bool answered = reply && reply->status == Status::ok;
  // A malformed review is not the leader's failure, and is refused here in the same words.
  metrics_.count_forward(answered || (reply && reply->status == Status::bad_request));
  return answered ? std::optional(std::move(reply->body)) : std::nullopt;
}

std::string Reviews::decide(Phase phase, const std::string& body) {
  if (has_more_values(body, admission::most_review_values)) {
    throw Refusal(Status::too_large, fmt::format("the body has more than the limit of {} values",
                                                 admission::most_review_values));
  }
  const LargeReviews::Turn turn(large_, body);
  const auto review = admission::read_review(body);
  if (!review) {
    throw Refusal(
        Status::bad_request,
        fmt::format("the body is not an admission.k8s.io/v1 AdmissionReview with a request, in JSON "
                    "nested at most {} deep",
                    max_nesting));
  }
  if (!role_.informed()) {
    // Half a policy would refuse good workloads for good.
    return admission::answer_try_again(*review, "queuegate is starting", /*from_controller=*/false);
  }
  const bool could_grant = phase == Phase::validate && ledger_.ready();
  std::string answer = gate_.answer(phase, *review);
  // A process that was frozen in between has lost its Lease, and its successor knows nothing of this grant.
  return could_grant && !ledger_.ready() ? gate_.answer(phase, *review) : std::move(answer);
}

}  // namespace queuegate::server
