#pragma once

#include <string>

#include "inputs/offline_inputs.hpp"

namespace queuegate::cli {

// Reads the inputs of `audit` from the cluster. An empty `ns` means every namespace. Throws Failure.
OfflineInputs read_live_cluster(const Arguments& arguments, const Documents& policy, const std::string& ns);

}  // namespace queuegate::cli
