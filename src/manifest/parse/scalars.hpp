#pragma once

#include <optional>
#include <string_view>

#include "queuegate/base/json/json.hpp"

// The scalars of YAML 1.1, as kubectl reads them.
namespace queuegate {

// The null, boolean or number that an unquoted scalar stands for. nullopt: the scalar is a string.
std::optional<json::Cell> resolve_plain(std::string_view text);

// Whether the text is .inf or .nan, which JSON cannot hold.
bool is_non_finite(std::string_view text);

// kubectl sends 1e3 and 2.0 as whole numbers.
json::Cell number_value(double number);

}  // namespace queuegate
