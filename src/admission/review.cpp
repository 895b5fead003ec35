#include "queuegate/admission/review.hpp"

namespace queuegate::admission {

std::optional<Review> read_review(std::string_view text) {
  std::optional<Value> body =
      text.size() <= largest_review ? parse_json(text, ManagedFields::drop) : std::nullopt;
  if (!body || (*body)["apiVersion"].text() != "admission.k8s.io/v1" ||
      (*body)["kind"].text() != "AdmissionReview") {
    return std::nullopt;
  }
  const JsonView request = (*body)["request"];
  Review review{
      .body = std::move(*body),
      .uid = request["uid"].str(),
      .kind = request["kind"]["kind"].str(),
      .operation = request["operation"].str(),
      .dry_run = request["dryRun"].is_true(),
      .submission = {.ns = request["namespace"].str(), .user = request["userInfo"]["username"].str()}};
  for (const JsonView group : request["userInfo"]["groups"].items()) {
    review.submission.groups.push_back(group.str());
  }
  const bool is_update = review.operation == "UPDATE";
  if (review.uid.empty() || review.kind.empty() || review.submission.user.empty()) {
    return std::nullopt;
  }
  if (review.operation == "DELETE" || review.operation == "CONNECT" ||
      request["subResource"].text() == "status") {
    // The submission is left without an object, so it is skipped like a kind that is not gated.
    return review;
  }
  // An object without the review's kind and group would pass as a kind that is not gated.
  const JsonView object = request["object"];
  const bool says_kind = object["kind"].text() == review.kind && !object["apiVersion"].text().empty() &&
                         group_of(object["apiVersion"].text()) == request["kind"]["group"].text();
  if (!says_kind || (is_update ? !request["oldObject"].is_object() : review.operation != "CREATE")) {
    return std::nullopt;
  }
  review.submission.object = object;
  review.submission.old_object = is_update ? request["oldObject"] : JsonView();
  return review;
}

}  // namespace queuegate::admission
