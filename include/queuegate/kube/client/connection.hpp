#pragma once

#include <chrono>
#include <memory>
#include <stop_token>
#include <string>

namespace queuegate::kube {

// What a client presents. None of it may ever be logged.
struct Identity {
  std::string token;
  std::string certificate_pem;
  std::string key_pem;
  bool operator==(const Identity&) const = default;
};

// How long a caller waits for credentials that have to be fetched.
struct Timeout {
  // For a renewal. A first login may take as long as it needs.
  std::chrono::milliseconds longest = std::chrono::seconds{10};
  std::stop_token stop;
};

// Safe to share between threads.
class Credentials {
 public:
  virtual ~Credentials() = default;
  // Asked before every request. Throws Failure if there is none to be had.
  virtual Identity current(const Timeout& timeout) = 0;
  // After a 401, so that current() looks for another.
  virtual void refused(const Identity& /*identity*/) {}
};

std::shared_ptr<Credentials> fixed_credentials(Identity identity);

// How to reach one HTTP server: the API server, or a queuegate.
struct Connection {
  // "https://host:port", perhaps with a path that goes before every request's.
  std::string url;
  // Empty trusts the system's authorities. A certificate in it is trusted even if it is not a root.
  std::string ca_pem;
  // The name that the server's certificate must have; empty for the URL's host.
  std::string server_name;
  bool skip_verification = false;
  // "http://host:port" of a proxy to tunnel through; empty for none.
  std::string proxy_url;
  // Null for none.
  std::shared_ptr<Credentials> credentials;
};

}  // namespace queuegate::kube
