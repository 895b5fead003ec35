#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "queuegate/base/diagnostics/repeated_error_log.hpp"
#include "queuegate/kube/client/client.hpp"
#include "queuegate/policy/model/policy.hpp"

namespace queuegate::controller {

// What the cluster serves of one policy's workload kinds and links, and of Kueue's kinds.
struct Served {
  // Of the policy that was asked about; empty before the first answer.
  std::string records_signature;
  std::vector<ApiResource> resources;

  // In the version that is served; null if there is none.
  [[nodiscard]] const ApiResource* find(const ApiResource& wanted) const;
  bool operator==(const Served&) const = default;
};

// Notices CRDs that come and go. One thread refreshes it, and any may read it.
class ServedKinds {
 public:
  explicit ServedKinds(kube::Client& client) : client_(client) {}

  // True if the answer changed.
  bool refresh(const Policy& policy, const std::stop_token& stop = {});
  [[nodiscard]] Served current() const;

 private:
  std::optional<Served> ask(const Policy& policy, const std::stop_token& stop);
  bool server_is_starting(const std::stop_token& stop);

  kube::Client& client_;
  RepeatedErrorLog errors_{"learn which kinds the cluster serves"};
  int doubts_ = 0;
  mutable std::mutex mutex_;
  Served served_;
};

}  // namespace queuegate::controller
