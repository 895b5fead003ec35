#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "queuegate/net/http.hpp"
#include "queuegate/net/tls.hpp"

namespace queuegate::server {

// Passes requests on to the leader over connections that it keeps open. Safe to share between threads.
class Forwarder {
 public:
  // Well inside a webhook's timeout, so that a frozen leader costs a retry and not the create.
  static constexpr Seconds default_patience{2};

  explicit Forwarder(const Tls& tls, std::chrono::milliseconds patience = default_patience)
      : tls_(tls), patience_(patience) {}

  // Nothing if the leader did not answer in time, if it does not show the replicas' certificate, or if the
  // request has been forwarded once already.
  std::optional<Reply> forward(const std::string& leader, Request& request);

  static bool was_forwarded(const Request& request);

 private:
  std::unique_ptr<Connection> take_open(const Address& leader);
  void keep_open(const Address& leader, std::unique_ptr<Connection> connection);
  // Throws Failure.
  [[nodiscard]] std::unique_ptr<Connection> dial(const Address& leader) const;
  Reply deliver(const Address& leader, const Call& call);

  const Tls& tls_;
  std::chrono::milliseconds patience_;
  std::atomic<bool> failing_ = false;
  std::mutex mutex_;
  Address open_to_;
  std::vector<std::unique_ptr<Connection>> open_;
};

}  // namespace queuegate::server
