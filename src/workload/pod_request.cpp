#include "queuegate/workload/pod_request.hpp"

namespace queuegate {
namespace {

Resources counted_requests(Node container, const ContainerDefaults& defaults, Arithmetic arithmetic) {
  Resources requests = read_resources(container["resources"]["requests"]);
  if (arithmetic == Arithmetic::kueue) {
    requests.fill_from(defaults.requests);
  }
  requests.fill_from(read_resources(container["resources"]["limits"]));
  requests.fill_from(defaults.requests);
  return requests;
}

// The most that the containers ask for at one time: sidecars stay up beside all that starts after them.
Resources containers_peak(Node pod_spec, const ContainerDefaults& defaults, Arithmetic arithmetic) {
  Resources staying;
  Resources peak;
  for (const Node container : pod_spec["initContainers"].items()) {
    Resources requests = counted_requests(container, defaults, arithmetic);
    if (container["restartPolicy"].text() == "Always") {
      staying += requests;
    } else {
      requests += staying;
      peak.raise_to(requests);
    }
  }
  for (const Node container : pod_spec["containers"].items()) {
    staying += counted_requests(container, defaults, arithmetic);
  }
  staying.raise_to(peak);
  return staying;
}

Resources pod_level_requests(Node pod_spec, Arithmetic arithmetic) {
  Resources requests = read_resources(pod_spec["resources"]["requests"]);
  for (const auto& [name, limit] : read_resources(pod_spec["resources"]["limits"])) {
    const bool containers_decide = arithmetic == Arithmetic::pod && !name.str().starts_with("hugepages-") &&
                                   containers_peak(pod_spec, {}, arithmetic).has(name);
    if (!requests.has(name) && !containers_decide) {
      requests.set(name, limit);
    }
  }
  return requests;
}

}  // namespace

Resources read_resources(Node list) {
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

Resources container_requests(Node container) { return counted_requests(container, {}, Arithmetic::pod); }

Resources pod_request(Node pod_spec, const ContainerDefaults& defaults, const Resources& overhead,
                      Arithmetic arithmetic) {
  Resources request = containers_peak(pod_spec, defaults, arithmetic);
  for (const auto& [name, amount] : pod_level_requests(pod_spec, arithmetic)) {
    if (name == "cpu" || name == "memory" || name.str().starts_with("hugepages-")) {
      request.set(name, amount);
    }
  }
  request += pod_spec["overhead"].size() > 0 ? read_resources(pod_spec["overhead"]) : overhead;
  return request;
}

}  // namespace queuegate
