#pragma once

#include <string>
#include <string_view>

#include "queuegate/base/json/json.hpp"

namespace queuegate {

// One document in block style, ending in a newline, that kubectl reads back as the same value.
std::string to_yaml(JsonView node);

// A string on one line, quoted unless it is plain both in block and in flow style.
std::string yaml_string(std::string_view text);

}  // namespace queuegate
