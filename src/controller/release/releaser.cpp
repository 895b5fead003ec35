#include "release/releaser.hpp"

#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/kube/client/api.hpp"

namespace queuegate::controller {
namespace {

// The outcome of a request that is known to have stored nothing.
ReleaseOutcome outcome_of_unstored(const kube::Response& response) {
  if (response.status == kube::http_status::conflict || response.status == kube::http_status::not_found) {
    return ReleaseOutcome::conflict;
  }
  return response.is_retryable() ? ReleaseOutcome::unavailable : ReleaseOutcome::refused;
}

// Any other failure may have come after the write.
bool proves_not_stored(const kube::Response& response) {
  return response.fault == kube::Fault::not_sent ||
         (response.fault == kube::Fault::none && response.status < kube::http_status::server_error) ||
         response.body.find("failed calling webhook") != std::string::npos ||
         response.body.find("denied the request") != std::string::npos;
}

}  // namespace

ReleaseResult Releaser::release(const WorkloadRecord& planned, const ApiResource& api,
                                const std::stop_token& stop) {
  const std::string path = kube::path_of(api, planned.ns, planned.name);
  const kube::Response read = client_.get(path, stop);
  if (!read.ok()) {
    return failed(planned, outcome_of_unstored(read), read, stop);
  }
  const Release release = engine_.begin_release(planned, read.json());
  if (!release) {
    return {};
  }
  const kube::Response written =
      client_.patch(path + "?fieldManager=queuegate", release.patch, kube::json_patch_type, stop);
  if (written.ok()) {
    return {.is_stored = true, .next = engine_.release_finished(planned, ReleaseOutcome::stored, "")};
  }
  return failed(planned, proves_not_stored(written) ? outcome_of_unstored(written) : ReleaseOutcome::unknown,
                written, stop);
}

ReleaseResult Releaser::failed(const WorkloadRecord& planned, ReleaseOutcome outcome,
                               const kube::Response& response, const std::stop_token& stop) {
  const std::string problem = response.problem();
  if (outcome != ReleaseOutcome::conflict && !stop.stop_requested() &&
      std::exchange(last_problem_, problem) != problem) {
    log(Level::warning, "a release failed", {{"workload", planned.key()}, {"error", problem}});
  }
  return {.next = engine_.release_finished(planned, outcome, problem)};
}

}  // namespace queuegate::controller
