#pragma once

#include <string>
#include <string_view>

#include "queuegate/base/json/json.hpp"

namespace queuegate {

// One document in block style, ending in a newline, that kubectl reads back as the same value.
std::string to_yaml(JsonView node);

// Writes a string on one line. The string is quoted unless it needs no quotes in block and in flow style.
std::string yaml_string(std::string_view text);

}  // namespace queuegate
