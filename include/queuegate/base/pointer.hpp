#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "queuegate/base/json.hpp"

// JSON Pointers (RFC 6901), kept as plain strings.
namespace queuegate {

std::string child_pointer(std::string_view parent, std::string_view key);
std::string_view parent_pointer(std::string_view pointer);
std::vector<std::string> pointer_tokens(std::string_view pointer);
bool is_pointer(std::string_view text);

// "/spec/containers/0/image" as people write it: "spec.containers[0].image".
std::string dotted(std::string_view pointer);

// The pointers that a pattern stands for, where the token * is every element. They need not exist
// past the last *.
std::vector<std::string> expand_pointer(Node root, std::string_view pattern);

}  // namespace queuegate
