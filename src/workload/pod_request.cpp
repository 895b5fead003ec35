#include "queuegate/workload/pod_request.hpp"

#include <algorithm>
#include <map>

namespace queuegate {
namespace {

Resources counted_requests(JsonView container, const ContainerDefaults& defaults, Arithmetic arithmetic) {
  Resources requests = read_resources(container["resources"]["requests"]);
  if (arithmetic == Arithmetic::kueue) {
    requests.fill_from(defaults.requests);
  }
  requests.fill_from(read_resources(container["resources"]["limits"]));
  requests.fill_from(defaults.requests);
  return requests;
}

// The most that the containers ask for at one time: sidecars stay up beside all that starts after them.
Resources containers_peak(JsonView pod_spec, const ContainerDefaults& defaults, Arithmetic arithmetic) {
  if (const JsonView containers = pod_spec["containers"];
      containers.items().size() == 1 && pod_spec["initContainers"].size() == 0) {
    return counted_requests(containers.item(0), defaults, arithmetic);
  }
  struct Tally {
    Quantity staying;
    Quantity peak;
  };
  // Each container may bring new names, and a Resources is slow to take them out of order.
  std::map<Name, Tally> tallies;
  const auto start = [&](JsonView container, bool stays) {
    for (const auto& [name, amount] : counted_requests(container, defaults, arithmetic)) {
      Tally& tally = tallies[name];
      const Quantity together = tally.staying + amount;
      tally = {.staying = stays ? together : tally.staying, .peak = std::max(tally.peak, together)};
    }
  };
  for (const JsonView container : pod_spec["initContainers"].items()) {
    start(container, container["restartPolicy"].text() == "Always");
  }
  for (const JsonView container : pod_spec["containers"].items()) {
    start(container, true);
  }
  Resources peak;
  for (const auto& [name, tally] : tallies) {
    peak.set(name, tally.peak);
  }
  return peak;
}

// A pod-level limit is the pod's request too, except for CPU or memory that a container asks for.
Resources pod_level_requests(JsonView pod_spec, Arithmetic arithmetic) {
  if (!pod_spec["resources"].exists()) {
    return {};
  }
  Resources requests = read_resources(pod_spec["resources"]["requests"]);
  Resources limits = read_resources(pod_spec["resources"]["limits"]);
  for (const std::string_view name : {"cpu", "memory"}) {
    if (arithmetic == Arithmetic::pod && limits.has(name) &&
        containers_peak(pod_spec, {}, arithmetic).has(name)) {
      limits.erase(name);
    }
  }
  requests.fill_from(limits);
  return requests;
}

}  // namespace

Quantity quantity_in(JsonView amount) { return Quantity::parse(amount.scalar()).value_or(Quantity()); }

Resources read_resources(JsonView list) {
  Resources resources;
  for (const auto& [name, value] : list.members()) {
    const auto amount = value.exists() ? Quantity::parse(value.scalar()) : Quantity();
    if (amount && *amount >= Quantity()) {
      resources.set(name, *amount);
    }
  }
  return resources;
}

Value resources_to_json(const Resources& resources) {
  Value list = Value::object();
  for (const auto& [name, amount] : resources) {
    list.put(name, amount.str(name));
  }
  return list;
}

Resources container_requests(JsonView container) { return counted_requests(container, {}, Arithmetic::pod); }

Resources pod_request(JsonView pod_spec, const ContainerDefaults& defaults, const Resources& overhead,
                      Arithmetic arithmetic) {
  Resources request = containers_peak(pod_spec, defaults, arithmetic);
  Resources own;
  for (const auto& [name, amount] : pod_level_requests(pod_spec, arithmetic)) {
    if (name == "cpu" || name == "memory" || name.str().starts_with("hugepages-")) {
      own.set(name, amount);
    }
  }
  request.override_with(own);
  request += pod_spec["overhead"].size() > 0 ? read_resources(pod_spec["overhead"]) : overhead;
  return request;
}

}  // namespace queuegate
