#pragma once

#include <functional>
#include <string>

namespace queuegate::server {

// Where this replica stands among its peers, asked anew for each request.
struct Leadership {
  // The address of the leader if that is another replica; else empty.
  std::function<std::string()> other_leader;
  // It has read the part of the policy that is in the cluster.
  std::function<bool()> informed;
};

}  // namespace queuegate::server
