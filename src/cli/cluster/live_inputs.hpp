#pragma once

#include <string>

#include "inputs/offline_inputs.hpp"

namespace queuegate::cli {

// What `audit` needs, read from the cluster; an empty namespace is all. Throws Failure.
OfflineInputs read_live_cluster(const Arguments& arguments, const Documents& policy, const std::string& ns);

}  // namespace queuegate::cli
