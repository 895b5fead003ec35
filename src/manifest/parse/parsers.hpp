#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/json/json.hpp"
#include "queuegate/manifest/value_count.hpp"

namespace queuegate {

// Where a value was written. The children are the value's members or items, in the order of the text.
struct SourceMap {
  int line = 0;
  int column = 0;
  std::string key;
  std::vector<SourceMap> children;
};

// One YAML document or JSON value.
struct Parsed {
  Value value;
  SourceMap source_map;
  Problems duplicate_keys;
  std::optional<Problem> error;
};

Parsed parse_yaml_document(std::string_view text, const Position& start, ValueCount& count);

// Reads the first value of `text`. If the value is valid, both `text` and `start` are moved past the value.
Parsed parse_json_value(std::string_view& text, Position& start, ValueCount& count);

}  // namespace queuegate
