#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "queuegate/base/diagnostics/repeated_error_log.hpp"
#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/kube/client/client.hpp"
#include "queuegate/policy/model/policy.hpp"

namespace queuegate::controller {

// The resources that the cluster serves, out of one policy's kinds and Kueue's kinds.
struct Served {
  // The signature of the policy that was asked about. It is empty before the first answer.
  std::string records_signature;
  std::vector<ApiResource> resources;

  // Gives the resource in the version that is served, or null.
  [[nodiscard]] const ApiResource* find(const ApiResource& wanted) const;
  // The resources whose objects the ledger keeps, by WorkloadRecord::kind.
  [[nodiscard]] std::map<std::string, ApiResource> workload_resources(const Policy& policy) const;
  [[nodiscard]] std::optional<ApiResource> workload_resource(const Policy& policy,
                                                             std::string_view kind) const;
  bool operator==(const Served&) const = default;
};

// Notices CRDs that come and go. Safe to share between threads.
class ServedKinds {
 public:
  // `changed` is called with each new answer, by one thread at a time.
  ServedKinds(kube::Client& client, const Clock& clock, std::function<void(const Served&)> changed)
      : client_(client), clock_(clock), changed_(std::move(changed)) {}

  // Asks about every API group that matters. False if the API server gave no answer that can be trusted.
  bool refresh(const Policy& policy, const std::stop_token& stop);
  // For a timer. Most calls cost one request, and refresh only if the list of API groups has changed.
  void poll(const Policy& policy, const std::stop_token& stop);

  [[nodiscard]] Served current() const;

 private:
  bool refresh_locked(const Policy& policy, const std::stop_token& stop);
  std::optional<Served> ask(const Policy& policy, const std::stop_token& stop);
  bool server_is_starting(const std::stop_token& stop);

  kube::Client& client_;
  const Clock& clock_;
  const std::function<void(const Served&)> changed_;

  // This lock is held during requests, and is taken before the other.
  std::mutex asking_mutex_;
  RepeatedErrorLog errors_{"learn which kinds the cluster serves"};
  std::optional<SteadyTime> unready_since_;
  std::string groups_;
  int cheap_polls_left_ = 0;

  mutable std::mutex served_mutex_;
  Served served_;
};

}  // namespace queuegate::controller
