#pragma once

#include <stdexcept>
#include <string_view>

#include "queuegate/manifest/document.hpp"

namespace queuegate::test {

// One YAML map, usually in flow style.
inline Value yaml(std::string_view text) {
  // A text that starts with a brace would be tried as JSON first.
  Documents read = read_documents("value: " + std::string(text), "test.yaml");
  if (!read.problems.empty()) {
    throw std::invalid_argument(read.problems.front().str());
  }
  return read.documents.at(0).object.copy_at("/value");
}

}  // namespace queuegate::test
