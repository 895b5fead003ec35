#include "queuegate/controller/watches/served_kinds.hpp"

#include <algorithm>

#include "queuegate/kube/client/api.hpp"
#include "queuegate/policy/kueue/api.hpp"

namespace queuegate::controller {

const ApiResource* Served::find(const ApiResource& wanted) const {
  const auto found = std::ranges::find_if(resources, [&](const ApiResource& api) {
    return api.group == wanted.group && api.kind == wanted.kind;
  });
  return found == resources.end() ? nullptr : &*found;
}

Served ServedKinds::current() const {
  const std::scoped_lock lock(mutex_);
  return served_;
}

bool ServedKinds::refresh(const Policy& policy, const std::stop_token& stop) {
  const Served before = current();
  std::optional<Served> found = ask(policy, stop);
  if (!found || *found == before) {
    return false;
  }
  // An API server that is starting leaves the custom kinds out, which must not pass for their removal.
  if (server_is_starting(stop) || ask(policy, stop) != found) {
    return false;
  }
  const std::scoped_lock lock(mutex_);
  served_ = std::move(*found);
  return true;
}

std::optional<Served> ServedKinds::ask(const Policy& policy, const std::stop_token& stop) {
  Served served{.records_signature = policy.records_signature, .resources = {job_kind().api, pod_kind().api}};
  std::vector<ApiResource> wanted = kueue_policy_resources();
  for (const Kind& kind : policy.kinds) {
    if (kind.role != Role::template_owner && served.find(kind.api) == nullptr) {
      wanted.push_back(kind.api);
    }
  }
  const auto found = kube::discover(client_, wanted, stop);
  if (!found) {
    if (const kube::Response groups = client_.get("/apis", stop); !stop.stop_requested()) {
      errors_.report(groups.ok() ? "the API server does not describe one of its groups" : groups.problem());
    }
    return std::nullopt;
  }
  errors_.clear();
  served.resources.insert(served.resources.end(), found->begin(), found->end());
  return served;
}

bool ServedKinds::server_is_starting(const std::stop_token& stop) {
  // One that stays unready for some other reason is believed in the end.
  constexpr int most_doubts = 30;
  const kube::Response readiness = client_.get("/readyz", stop);
  const bool unready = !readiness.ok() && readiness.status != kube::http_status::not_found;
  doubts_ = unready ? std::min(doubts_ + 1, most_doubts) : 0;
  return unready && doubts_ < most_doubts;
}

}  // namespace queuegate::controller
