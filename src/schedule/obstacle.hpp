#pragma once

#include <cstdint>

#include "queuegate/schedule/plan.hpp"

namespace queuegate::schedule {

// How many share a thing, fewest first. A workload keeps nothing that is wider than what stops it, so that
// one who is at their own limit holds back nobody else.
enum class Scope : std::uint8_t { user, team, queue, site, nodes };

struct Obstacle {
  Reason reason;
  Scope scope = Scope::user;

  // No amount of waiting, and so no reservation, would remove it.
  [[nodiscard]] bool is_lasting() const {
    return reason.cause != Cause::limit && reason.cause != Cause::budget && reason.cause != Cause::nodes;
  }
};

inline constexpr std::string_view kept_for_another = "kept for a workload that is ahead in line";

}  // namespace queuegate::schedule
