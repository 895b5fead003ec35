#include "queuegate/workload/hold.hpp"

#include "queuegate/workload/stamps.hpp"

namespace queuegate {
namespace {

constexpr std::string_view gates_pointer = "/spec/schedulingGates";

std::optional<std::size_t> gate_index(JsonView pod) {
  const JsonView gates = pod.at(gates_pointer);
  for (std::size_t index = 0; index < gates.size(); ++index) {
    if (gates.item(index)["name"].text() == hold_gate) {
      return index;
    }
  }
  return std::nullopt;
}

Strings kueue_gates(JsonView object) {
  Strings names;
  for (const std::string& name : split(annotation_of(object, kueue_gate_annotation), ',')) {
    names.emplace_back(trim(name));
  }
  return names;
}

// True if the object had queuegate's name among Kueue's gates.
bool remove_kueue_gate(Value& object) {
  Strings gates = kueue_gates(object);
  if (std::erase(gates, hold_gate) == 0) {
    return false;
  }
  set_annotation(object, "", kueue_gate_annotation, join(gates, ","));
  return true;
}

void mark_held(Value& object, const Kind& kind, HoldMethod method, std::string_view since) {
  set_annotation(object, "", stamp::held, since);
  if (Strings gates = kueue_gates(object); method == HoldMethod::kueue_gate && !contains(gates, hold_gate)) {
    gates.emplace_back(hold_gate);
    set_annotation(object, "", kueue_gate_annotation, join(gates, ","));
  }

  if (kind.is_pod() && !gate_index(object)) {
    object.set(std::string(gates_pointer) + "/-", Value::object({{"name", hold_gate}}));
  } else if (method == HoldMethod::suspend) {
    // A gate that a user wrote would pass for the hold once the suspend flag was cleared.
    remove_kueue_gate(object);
    object.set(kind.suspend, true);
  }
}

}  // namespace

HoldMethod hold_method(const Kind& kind, bool under_kueue) {
  if (under_kueue) {
    return HoldMethod::kueue_gate;
  }
  if (kind.is_pod()) {
    return HoldMethod::scheduling_gate;
  }
  return kind.suspend.empty() ? HoldMethod::none : HoldMethod::suspend;
}

bool is_held(const Kind& kind, JsonView object) {
  if (annotation_of(object, stamp::held).empty()) {
    return false;
  }
  if (kind.is_pod()) {
    return gate_index(object).has_value();
  }
  return contains(kueue_gates(object), hold_gate) ||
         (!kind.suspend.empty() && object.at(kind.suspend).is_true());
}

void put_hold(Value& object, const Kind& kind, HoldMethod method, Time since) {
  mark_held(object, kind, method, format_micro_time(since));
}

void restore_hold(Value& object, const Kind& kind, HoldMethod method, JsonView held) {
  // Kueue's gate holds nothing once Kueue is off, and Kueue allows no gate to be added after the creation.
  const bool has_kueue_gate = method == HoldMethod::kueue_gate && contains(kueue_gates(held), hold_gate);
  mark_held(object, kind, hold_method(kind, has_kueue_gate), annotation_of(held, stamp::held));
}

void lift_hold(Value& object, const Kind& kind) {
  if (!remove_kueue_gate(object) && !kind.suspend.empty() && !annotation_of(object, stamp::held).empty()) {
    object.set(kind.suspend, false);
  }
  if (const auto index = kind.is_pod() ? gate_index(object) : std::nullopt) {
    object.erase(object.at(gates_pointer).size() == 1
                     ? std::string(gates_pointer)
                     : std::string(gates_pointer) + "/" + std::to_string(*index));
  }
  set_annotation(object, "", stamp::held, "");
}

}  // namespace queuegate
