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

// Passes requests on to the leader over connections that it keeps open. A Forwarder is safe to share between
// threads.
class Forwarder {
 public:
  // This time is well inside a webhook's timeout, so a frozen leader causes a retry and does not fail the
  // create.
  static constexpr Seconds default_timeout{2};

  explicit Forwarder(const net::Tls& tls, std::chrono::milliseconds timeout = default_timeout)
      : tls_(tls), timeout_(timeout) {}

  // nullopt: the leader did not answer in time, the leader does not show the replicas' certificate, or the
  // request has been forwarded once already.
  std::optional<net::Reply> forward(const std::string& leader, net::Request& request);

  static bool was_forwarded(const net::Request& request);

 private:
  std::unique_ptr<net::Connection> take_open(const net::Address& leader);
  void keep_open(const net::Address& leader, std::unique_ptr<net::Connection> connection);
  // Throws Failure.
  [[nodiscard]] std::unique_ptr<net::Connection> dial(const net::Address& leader) const;
  net::Reply deliver(const net::Address& leader, const net::Call& call);

  const net::Tls& tls_;
  std::chrono::milliseconds timeout_;
  std::atomic<bool> failing_ = false;
  std::mutex mutex_;
  net::Address open_to_;
  std::vector<std::unique_ptr<net::Connection>> open_;
};

}  // namespace queuegate::server
