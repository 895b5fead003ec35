#pragma once

#include <vector>

#include "queuegate/cli/command.hpp"
#include "queuegate/manifest/document.hpp"
#include "queuegate/policy/load.hpp"

// What `check` and `audit` share. Each throws Failure.
namespace queuegate::cli {

Parameter state_flag();
// The objects of every --state.
std::vector<Document> read_state(const Arguments& arguments);
// Empty if it was not given.
std::string checked_namespace(const Arguments& arguments);

struct OfflineInputs {
  PolicyPtr policy;
  // The policy's documents, then the state's.
  std::vector<Document> objects;
};
OfflineInputs load_with_state(const Documents& policy, std::vector<Document> state,
                              const LoadOptions& options = {});

}  // namespace queuegate::cli
