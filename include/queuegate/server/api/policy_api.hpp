#pragma once

#include <mutex>
#include <optional>

#include "queuegate/controller/replica.hpp"
#include "queuegate/net/http.hpp"
#include "queuegate/server/api/caller.hpp"
#include "queuegate/server/forwarder.hpp"

namespace queuegate::server {

inline constexpr std::size_t largest_check = 2 * net::mebibyte;
inline constexpr std::size_t most_namespaces_per_check = 100;

// Serves /v1, as docs/openapi.yaml describes it. Only the leader knows the pending charges, so followers
// forward. Each call throws Refusal. Safe to share between threads.
class PolicyApi {
 public:
  PolicyApi(controller::Replica& replica, kube::Client& client, const net::Tls& tls);

  net::Response check(net::Request& request);
  net::Response queues(net::Request& request);

 private:
  // nullopt: this replica can answer by itself.
  std::optional<net::Response> answer_of_leader(net::Request& request);
  Strings visible_namespaces(const Caller& caller, const LedgerSnapshot& snapshot);

  controller::Replica& replica_;
  kube::Client& client_;
  const Engine& engine_;
  Forwarder forwarder_;
  // Only one check runs at a time, so that callers can never take the memory or the cores that reviews need.
  std::timed_mutex checking_;
};

}  // namespace queuegate::server
