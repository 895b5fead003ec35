#pragma once

#include <optional>
#include <string_view>

#include "queuegate/base/json/json.hpp"

// YAML 1.1 as kubectl's reader has it.
namespace queuegate {

// The null, boolean or number that an unquoted scalar stands for; nothing if it is a string.
std::optional<Value> resolve_plain(std::string_view text);

// .inf and .nan, which JSON cannot hold.
bool is_non_finite(std::string_view text);

// kubectl sends 1e3 and 2.0 as whole numbers.
Value number_value(double number);

}  // namespace queuegate
