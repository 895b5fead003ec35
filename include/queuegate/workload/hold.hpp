#pragma once

#include <cstdint>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/units/time.hpp"
#include "queuegate/workload/kind.hpp"

// A held workload has two marks: the `held` stamp, and whatever keeps its kind from starting.
namespace queuegate {

enum class HoldMethod : std::uint8_t {
  // The kind cannot be held.
  none,
  // queuegate sets the kind's suspend flag. A workload that is suspended without the stamp is its owner's to
  // resume.
  suspend,
  scheduling_gate,
  // Kueue owns the suspend flag, and admits nothing that has queuegate's name in `admission-gated-by`. A Pod
  // gets the scheduling gate too, because Kueue may not manage Pods.
  kueue_gate,
};

HoldMethod hold_method(const Kind& kind, bool under_kueue);

// Whether the object has the stamp, and really is kept from starting.
bool is_held(const Kind& kind, JsonView object);
void put_hold(Value& object, const Kind& kind, HoldMethod method, Time since);
// Puts back the hold that `held`, an earlier version of the object, has. `method` is the present policy's.
void restore_hold(Value& object, const Kind& kind, HoldMethod method, JsonView held);
// Takes off the marks that are there, by whatever method they were put on.
void lift_hold(Value& object, const Kind& kind);

}  // namespace queuegate
