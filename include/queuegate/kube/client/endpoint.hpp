#pragma once

#include <string>
#include <string_view>

namespace queuegate::kube {

struct Endpoint {
  bool tls = true;
  // An IPv6 address is without its brackets.
  std::string host;
  int port = 0;
  // Empty, or a path with no final slash.
  std::string prefix;
};

// With no scheme it is https. Throws Failure.
Endpoint parse_endpoint(std::string_view url);

}  // namespace queuegate::kube
