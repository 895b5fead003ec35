#pragma once

#include <string>
#include <string_view>

#include "queuegate/net/socket.hpp"

namespace queuegate::kube {

// The parts of a server's URL.
struct Endpoint {
  bool tls = true;
  net::Address address;
  // The URL's path without a final slash. The prefix may be empty.
  std::string prefix;
};

// A URL with no scheme is https. Throws Failure.
Endpoint parse_endpoint(std::string_view url);

}  // namespace queuegate::kube
