#pragma once

#include <cstdint>

#include "queuegate/schedule/plan.hpp"

// The same words for the warning at submission and for the line. `suitable` counts the nodes that would do
// but for their room.
namespace queuegate::schedule {

Reason no_node_ever(const Resources& request, std::size_t suitable);

struct NodeShortage {
  // Of its first group of pods.
  Resources request;
  std::size_t suitable = 0;
  std::int64_t pods = 0;
  std::int64_t fitting = 0;
  bool some_are_reserved = false;
};
Reason no_node_now(const NodeShortage& shortage);

}  // namespace queuegate::schedule
