#pragma once

#include <string>

#include "queuegate/kube/client/client.hpp"
#include "queuegate/net/http_client.hpp"

namespace queuegate::kube {

// Throws Failure if a URL or the certificate authority is unusable.
net::HttpClientOptions http_options(const Connection& connection);

// One connection to the server, for one call at a time.
class Channel {
 public:
  // The channel presents the identity's certificate, and ignores the identity's token. Throws Failure.
  Channel(std::string url, net::HttpClientOptions options, const Identity& identity);

  // With a null receiver, the body is returned in the Response.
  Response call(const Request& request, const std::string& token, const Receiver* receiver);

 private:
  std::string url_;
  std::string path_prefix_;
  net::HttpClient http_;
};

}  // namespace queuegate::kube
