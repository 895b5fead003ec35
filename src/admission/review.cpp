#include "queuegate/admission/review.hpp"

namespace queuegate::admission {
namespace {

// Kueue replaces a deleted Workload with an active one.
Review as_activation(Review deletion) {
  Value active = deletion.body.copy_at("/request/oldObject");
  active.set("/spec/active", true);
  deletion.body.set("/request/object", std::move(active));
  deletion.submission.object = deletion.body.at("/request/object");
  deletion.submission.old_object = deletion.body.at("/request/oldObject");
  return deletion;
}

}  // namespace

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
  const std::span<const JsonView> groups = request["userInfo"]["groups"].items();
  review.submission.groups.reserve(groups.size());
  for (const JsonView group : groups) {
    review.submission.groups.push_back(group.str());
  }
  const bool is_update = review.operation == "UPDATE";
  if (review.uid.empty() || review.kind.empty() || review.submission.user.empty()) {
    return std::nullopt;
  }
  const ApiResource& workloads = kueue_workload_kind().api;
  if (review.operation == "DELETE" && review.kind == workloads.kind &&
      request["kind"]["group"].text() == workloads.group) {
    return as_activation(std::move(review));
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
  if (is_update && request["subResource"].text() == "scale") {
    const JsonView resource = request["resource"];
    review.scaled = {.group = resource["group"].str(),
                     .version = resource["version"].str(),
                     .resource = resource["resource"].str()};
  }
  return review;
}

Review as_update_of(const Review& scale, const Kind& kind, JsonView stored) {
  Value scaled(stored);
  scaled.set(kind.scale, scale.submission.object["spec"]["replicas"].integer().value_or(0));
  scaled.set("/metadata/generation", stored["metadata"]["generation"].integer().value_or(0) + 1);
  Review update{.body = Value::array({std::move(scaled), stored}),
                .uid = scale.uid,
                .kind = kind.api.kind,
                .operation = scale.operation,
                .dry_run = scale.dry_run,
                .submission = scale.submission};
  update.submission.object = update.body.view().item(0);
  update.submission.old_object = update.body.view().item(1);
  update.submission.is_scaling = true;
  return update;
}

}  // namespace queuegate::admission
