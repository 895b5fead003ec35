#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/json/json.hpp"

namespace queuegate {

struct SourceMap;

// One object of a manifest or a policy, and where its parts were written.
struct Document {
  Value object;
  Position start;
  // In a manifest, the last of two equal keys wins, as in kubectl. In a policy, a duplicate key is an error.
  Problems duplicate_keys;
  // The map is null for an object that came from a cluster.
  std::shared_ptr<const SourceMap> source_map;

  // The position of the key or list item at the pointer. An absent field gets the position of its nearest
  // ancestor, or `start`.
  [[nodiscard]] Position locate(std::string_view pointer) const;
};

struct Documents {
  std::vector<Document> documents;
  Problems problems;
};

void append(Documents& documents, Documents more);

// Reads bytes as kubectl does. Lists are flattened and empty documents dropped.
Documents read_documents(std::string_view bytes, const std::string& file_name);

}  // namespace queuegate
