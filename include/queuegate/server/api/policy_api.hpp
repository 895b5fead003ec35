#pragma once

#include <mutex>
#include <optional>

#include "queuegate/controller/release/release_loop.hpp"
#include "queuegate/controller/replica.hpp"
#include "queuegate/net/http.hpp"
#include "queuegate/server/api/caller.hpp"
#include "queuegate/server/forwarder.hpp"

namespace queuegate::server {

inline constexpr std::size_t largest_check = 2 * mebibyte;
inline constexpr std::size_t most_namespaces_per_check = 100;

// /v1, as docs/openapi.yaml describes it. Only the leader has the ledger, so followers forward. Each call
// throws Refusal. Safe to share between threads.
class PolicyApi {
 public:
  PolicyApi(sync::Replica& replica, const sync::Dispatcher& dispatcher, const Tls& tls, const Clock& clock);

  Response check(Request& request);
  Response queues(Request& request);

 private:
  // Nothing if this replica can answer.
  std::optional<Response> answer_of_leader(Request& request);
  Strings visible_namespaces(const Caller& caller, const LedgerSnapshot& snapshot);

  sync::Replica& replica_;
  const sync::Dispatcher& dispatcher_;
  const Clock& clock_;
  Forwarder forwarder_;
  // One check at a time, so that callers can never take the memory or the cores that reviews need.
  std::timed_mutex checking_;
};

}  // namespace queuegate::server
