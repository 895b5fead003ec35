#pragma once

#include <span>

#include "dice.hpp"
#include "world.hpp"

namespace queuegate::model {

// One sort of step. To add a sort, add a row to one of the tables in *_steps.cpp.
struct StepSort {
  std::string_view name;
  // How often the sort is drawn, against the other sorts.
  int weight = 1;
  // All choices must come from the dice. False means that there was nothing to act on.
  bool (*act)(World& world, Dice& dice) = nullptr;
};

// What users do.
std::span<const StepSort> workload_steps();
// What administrators do.
std::span<const StepSort> policy_steps();
// What goes wrong, and the passing of time.
std::span<const StepSort> fault_steps();

}  // namespace queuegate::model
