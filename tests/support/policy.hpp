#pragma once

#include <stdexcept>
#include <string>

#include "queuegate/policy/load/load.hpp"

namespace queuegate::test {

// One policy document, with its spec in flow style.
inline std::string document(const std::string& kind, const std::string& name,
                            const std::string& spec = "{}") {
  return "---\napiVersion: queuegate.io/v1\nkind: " + kind + "\nmetadata: {name: '" + name +
         "'}\nspec: " + spec + "\n";
}

inline std::string main_queue(const std::string& spec = "{}") { return document("Queue", "main", spec); }

inline PolicyPtr policy_from(const std::string& text, const LoadOptions& options = {}) {
  const LoadedPolicy loaded = load_policy(read_documents(text, "site.yaml"), options);
  if (!loaded.policy) {
    throw std::invalid_argument(loaded.problems.at(0).str());
  }
  return loaded.policy;
}

}  // namespace queuegate::test
