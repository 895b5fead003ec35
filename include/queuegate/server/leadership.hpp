#pragma once

#include <functional>
#include <string>

namespace queuegate::server {

// Where this replica stands among its peers, asked anew for each request.
struct Leadership {
  // The leader's address if another replica leads. Empty otherwise.
  std::function<std::string()> other_leader;
  // This replica has read the part of the policy that is in the cluster.
  std::function<bool()> informed;
};

}  // namespace queuegate::server
