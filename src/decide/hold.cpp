#include "queuegate/decide/hold.hpp"

#include "edits/draft.hpp"
#include "flavors/injection.hpp"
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

void mark_held(Value& object, const Kind& kind, bool under_kueue, std::string_view since) {
  set_annotation(object, "", stamp::held, since);
  if (Strings gates = kueue_gates(object); under_kueue && !contains(gates, hold_gate)) {
    gates.emplace_back(hold_gate);
    set_annotation(object, "", kueue_gate_annotation, join(gates, ","));
  }
  // Kueue may not manage Pods, so they get a gate of their own even then.
  if (kind.is_pod() && !gate_index(object)) {
    object.set(std::string(gates_pointer) + "/-", Value::object({{"name", hold_gate}}));
  } else if (!kind.is_pod() && !under_kueue) {
    object.set(kind.suspend, true);
  }
}

}  // namespace

bool can_hold(const Policy& policy, const Kind& kind) {
  return policy.kueue.on || kind.is_pod() || !kind.suspend.empty();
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

void put_hold(Value& object, const Policy& policy, const Kind& kind, Time since) {
  mark_held(object, kind, policy.kueue.on, format_micro_time(since));
}

void restore_hold(Value& object, const Kind& kind, JsonView held) {
  mark_held(object, kind, contains(kueue_gates(held), hold_gate), annotation_of(held, stamp::held));
}

void lift_hold(Value& object, const Kind& kind) {
  Strings gates = kueue_gates(object);
  if (std::erase(gates, hold_gate) > 0) {
    set_annotation(object, "", kueue_gate_annotation, join(gates, ","));
  } else if (!kind.suspend.empty() && !annotation_of(object, stamp::held).empty()) {
    object.set(kind.suspend, false);
  }
  if (const auto index = kind.is_pod() ? gate_index(object) : std::nullopt) {
    object.erase(object.at(gates_pointer).size() == 1
                     ? std::string(gates_pointer)
                     : std::string(gates_pointer) + "/" + std::to_string(*index));
  }
  set_annotation(object, "", stamp::held, "");
}

void avoid_nodes(Value& pod, const Strings& nodes) {
  // A field selector takes one value only.
  std::vector<LabelRequirement> requirements;
  for (const std::string& node : nodes) {
    requirements.push_back({.key = "metadata.name", .op = "NotIn", .values = {node}});
  }
  Draft draft(std::move(pod));
  require_in_each_term(requirements, "matchFields", "/spec", draft);
  pod = std::move(draft.object());
}

}  // namespace queuegate
