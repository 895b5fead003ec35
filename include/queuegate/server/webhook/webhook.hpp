#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "queuegate/admission/review.hpp"
#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/ledger/ledger.hpp"

namespace queuegate::server {

enum class Phase : std::uint8_t { mutate, validate };

// Each may be left empty.
struct WebhookHooks {
  // Reads the namespace's Kueue objects from the API server again. True if the policy changed.
  std::function<bool(const std::string& ns)> refresh_kueue;
  // The nodes that a new pod of this workload must avoid; the uid is empty for a Pod not yet stored.
  std::function<Strings(const std::string& charged_uid, JsonView pod)> reserved_nodes;
  // Before each answer of /validate that allows. It may say that the workload has to wait for nodes.
  std::function<void(Decision&)> check_nodes;
  // Asked while the ledger is not ready: why that will last, for the submitter. Empty if it should pass.
  std::function<std::string()> obstacle;
  // After each answer of /validate.
  std::function<void(const admission::Review&, const Decision&)> decided;
};

// The path of one review, from the request to its answer. Safe to share between threads.
class Webhook {
 public:
  Webhook(Ledger& ledger, const ClusterState& cluster, const Clock& clock, WebhookHooks hooks = {});
  Webhook(const Webhook&) = delete;
  Webhook& operator=(const Webhook&) = delete;
  ~Webhook();

  // While the ledger is not ready, what needs it is told to try again and the rest is still answered.
  std::string answer(Phase phase, const admission::Review& review);

 private:
  class Arrivals;
  template <typename Decide>
  auto decide_on_fresh_policy(const Submission& submission, Decide decide);
  void steer(const admission::Review& review, Mutation& mutation) const;
  std::string mutate(const admission::Review& review);
  std::string validate(const admission::Review& review);

  Ledger& ledger_;
  const ClusterState& cluster_;
  const Clock& clock_;
  WebhookHooks hooks_;
  std::unique_ptr<Arrivals> arrivals_;
};

}  // namespace queuegate::server
