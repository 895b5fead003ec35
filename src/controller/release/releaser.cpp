#include "release/releaser.hpp"

#include <algorithm>

#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/decide/hold.hpp"

namespace queuegate::controller {
namespace {

// A workload keeps its turn through this many passing failures.
constexpr int patient_attempts = 4;
constexpr Seconds longest_release_backoff{30};

// With the resourceVersion, which makes the API server refuse it if the object has changed.
Value release_patch(JsonView object, const Kind& kind) {
  Value lifted = object;
  lift_hold(lifted, kind);
  Value patch = json_patch(object, lifted);
  patch.push(Value::object({{"op", "replace"},
                            {"path", "/metadata/resourceVersion"},
                            {"value", object["metadata"]["resourceVersion"]}}));
  return patch;
}

// Any other failure may have come after the write, and the reservation must stand until a GET settles it.
bool proves_not_stored(const kube::Response& response) {
  return response.fault == kube::Fault::not_sent ||
         (response.fault == kube::Fault::none && response.status < kube::http_status::server_error) ||
         response.body.find("failed calling webhook") != std::string::npos;
}

}  // namespace

Releaser::Attempt Releaser::judge_failure(const kube::Response& response) {
  const int status = response.status;
  if (status == kube::http_status::conflict || status == kube::http_status::not_found) {
    return {.result = Release::outdated};
  }
  return {.result = response.is_retryable() ? Release::hindered : Release::refused,
          .problem = response.problem()};
}

Releaser::Attempt Releaser::reserve(const WorkloadRecord& held) {
  const ChargeResult reserved = replica_.ledger().reserve_release(held);
  if (reserved.grant == Grant::granted) {
    return {};
  }
  if (!reserved.assessment.unknown_spend.empty()) {
    return {.result = Release::refused, .problem = reserved.assessment.unknown_spend};
  }
  if (reserved.grant == Grant::no_room) {
    return {.result = Release::hindered, .problem = "its limits or its budget had no room left"};
  }
  return {.result = Release::outdated};
}

Releaser::Attempt Releaser::attempt(const WorkloadRecord& held, const std::stop_token& stop) {
  const PolicyPtr policy = replica_.ledger().policy();
  const auto api = replica_.resource_of(held.kind);
  const Kind* kind = api ? policy->find_kind(api->group, api->kind) : nullptr;
  if (kind == nullptr) {
    return {.result = Release::refused, .problem = "its kind is no longer known"};
  }
  const std::string path = kube::path_of(*api, held.ns, held.name);
  const kube::Response read = replica_.client().get(path, stop);
  if (!read.ok()) {
    return judge_failure(read);
  }
  const Value object = read.json();
  if (object["metadata"]["resourceVersion"].text() != held.resource_version) {
    return {.result = Release::outdated};
  }
  if (Attempt reserved = reserve(held); reserved.result != Release::done) {
    return reserved;
  }
  const kube::Response written = replica_.client().patch(
      path + "?fieldManager=queuegate", release_patch(object, *kind), kube::json_patch_type, stop);
  if (written.ok()) {
    return {};
  }
  if (proves_not_stored(written)) {
    replica_.ledger().cancel_release(held.key());
  }
  return judge_failure(written);
}

Release Releaser::release(const WorkloadRecord& held, const std::stop_token& stop) {
  const auto [result, problem] = attempt(held, stop);
  if (result == Release::done) {
    setbacks_.erase(held.uid);
  }
  if (problem.empty() || stop.stop_requested()) {
    return result;
  }
  Setback& setback = setbacks_[held.uid];
  setback.count = std::max(setback.count + 1, result == Release::refused ? patient_attempts : 0);
  setback.last = clock_.steady();
  if (setback.count >= patient_attempts) {
    const int doublings = std::min(setback.count - patient_attempts, 4);
    setback.retry_at = setback.last + std::min(Seconds{2 << doublings}, longest_release_backoff);
  }
  if (std::exchange(setback.problem, problem) != problem) {
    log(Level::warning, "a release failed", {{"workload", held.key()}, {"error", problem}});
  }
  return result;
}

schedule::FailedReleases Releaser::failures() {
  const SteadyTime now = clock_.steady();
  std::erase_if(setbacks_,
                [now](const auto& entry) { return now > entry.second.last + 2 * longest_release_backoff; });
  schedule::FailedReleases failed;
  for (const auto& [uid, setback] : setbacks_) {
    if (now < setback.retry_at) {
      failed.emplace(uid, "its release failed and will be tried again: " + setback.problem);
    }
  }
  return failed;
}

}  // namespace queuegate::controller
