#pragma once

#include <cstdint>

#include "queuegate/schedule/plan.hpp"

namespace queuegate::schedule {

// How widely a limit, a budget or a node is shared, narrowest first. A workload reserves nothing wider than
// the obstacle that stops it, so that a user who is at their own limit holds back nobody else.
enum class Scope : std::uint8_t { user, team, queue, site, nodes };

struct Obstacle {
  Reason reason;
  Scope scope = Scope::user;

  // No amount of waiting, and so no reservation, would remove the obstacle.
  [[nodiscard]] bool is_lasting() const {
    return reason.cause != Cause::limit && reason.cause != Cause::budget && reason.cause != Cause::nodes;
  }
};

inline constexpr std::string_view kept_for_another = "kept for a workload that is ahead in line";

}  // namespace queuegate::schedule
