#pragma once

#include <fmt/format.h>

#include <cstdlib>
#include <stdexcept>
#include <string>

#include "queuegate/policy/load/load.hpp"

namespace queuegate::test {

// A document of queuegate's own kinds. It has five lines, and the spec is on the fourth.
inline std::string own(std::string_view kind, std::string_view name, std::string_view spec = "{}") {
  return fmt::format("apiVersion: queuegate.io/v1\nkind: {}\nmetadata: {{name: \"{}\"}}\nspec: {}\n---\n",
                     kind, name, spec);
}

inline std::string kueues(std::string_view kind, std::string_view name, std::string_view spec = "{}") {
  return fmt::format("apiVersion: kueue.x-k8s.io/v1beta2\nkind: {}\nmetadata: {{name: {}}}\nspec: {}\n---\n",
                     kind, name, spec);
}

inline std::string as_text(const Problems& problems) {
  std::string text;
  for (const Problem& problem : problems) {
    text += problem.str() + "\n";
  }
  return text;
}

inline LoadedPolicy try_to_load(std::string_view text, const LoadOptions& options = {}) {
  return load_policy(read_documents(text, "site.yaml"), options);
}

inline PolicyPtr must_load(std::string_view text, const LoadOptions& options = {}) {
  const LoadedPolicy loaded = try_to_load(text, options);
  if (!loaded.policy) {
    throw std::invalid_argument(as_text(loaded.problems));
  }
  return loaded.policy;
}

inline std::string in_source_tree(const std::string& path) {
  const char* root = std::getenv("QUEUEGATE_SOURCE_DIR");  // NOLINT(concurrency-mt-unsafe)
  return std::string(root == nullptr ? "." : root) + "/" + path;
}

}  // namespace queuegate::test
