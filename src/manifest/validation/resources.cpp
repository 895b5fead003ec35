#include <fmt/format.h>

#include "queuegate/base/text/text.hpp"
#include "queuegate/workload/pod_request.hpp"
#include "validation/field.hpp"

namespace queuegate::validation {
namespace {

bool is_huge_pages(std::string_view name) { return name.starts_with("hugepages-"); }

bool is_extended(std::string_view name) {
  return name.find('/') != std::string_view::npos && name.find("kubernetes.io/") == std::string_view::npos;
}

bool is_container_resource(std::string_view name) {
  if (name.find('/') != std::string_view::npos) {
    return is_label_key(name) && !(is_extended(name) && name.starts_with("requests."));
  }
  return name == "cpu" || name == "memory" || name == "ephemeral-storage" || is_huge_pages(name);
}

void refuse_resource_name(const Field& amount, std::string_view name) {
  const std::string meant = closest(name, {"cpu", "memory", "ephemeral-storage"});
  amount.refuse("is not a resource that a container can ask for",
                meant.empty() || name.starts_with('g')
                    ? "use cpu, memory, ephemeral-storage, or a name with a domain such as nvidia.com/gpu"
                    : "write " + meant);
}

void check_amounts(const Field& field) {
  for (const auto& [name, written] : field->members()) {
    const Quantity amount = Quantity::parse(trim(written.scalar())).value_or(Quantity());
    if (!is_container_resource(name)) {
      refuse_resource_name(field[name], name);
    } else if (amount < Quantity()) {
      field[name].refuse(fmt::format("is {}, which is negative", written.scalar()), "write 0 or more");
    } else if (is_extended(name) && !amount.is_whole()) {
      field[name].refuse(fmt::format("is {}, but it comes in whole units only", amount.str()),
                         "write a whole number");
    }
  }
}

void check_request(const Field& resources, const Resources::Entry& request, const Resources& limits) {
  const auto& [name, amount] = request;
  const bool exact = is_extended(name) || is_huge_pages(name);
  const std::string asked = amount.str(name);
  if (exact && !limits.has(name)) {
    resources["requests"][name].refuse("has no limit, which this resource needs",
                                       fmt::format("add {}: {} under limits", name, asked));
  } else if (exact && amount != limits.get(name)) {
    resources["requests"][name].refuse(
        fmt::format("is {}, but must equal the limit of {}", asked, limits.get(name).str(name)),
        "give the request and the limit the same amount");
  } else if (limits.has(name) && amount > limits.get(name)) {
    resources["requests"][name].refuse(
        fmt::format("is {}, above the limit of {}", asked, limits.get(name).str(name)),
        "lower the request or raise the limit");
  }
}

void check_requirements(const Field& resources) {
  const Resources requests = read_resources(resources.view()["requests"]);
  const Resources limits = read_resources(resources.view()["limits"]);
  check_amounts(resources["requests"]);
  check_amounts(resources["limits"]);
  for (const Resources::Entry& request : requests) {
    check_request(resources, request, limits);
  }
}

void check_pod_level(const Field& resources) {
  check_requirements(resources);
  for (const Field& amounts : {resources["requests"], resources["limits"]}) {
    for (const auto& [name, amount] : amounts->members()) {
      if (name != "cpu" && name != "memory" && !is_huge_pages(name) && is_container_resource(name)) {
        amounts[name].refuse("cannot be set for a whole pod", "move it to a container's resources");
      }
    }
  }
}

// A pod-level request replaces the containers' requests, so a smaller pod-level request would hide usage.
void check_covers_containers(const Field& spec) {
  Resources needed;
  for (const JsonView container : spec["containers"]->items()) {
    needed += read_resources(container["resources"]["requests"]);
  }
  const Field requests = spec["resources"]["requests"];
  for (const auto& [name, amount] : read_resources(requests.view())) {
    if (amount < needed.get(name)) {
      requests[name].refuse(
          fmt::format("is {}, but the containers ask for {}", amount.str(name), needed.get(name).str(name)),
          "raise it, or leave it out");
    }
  }
}

}  // namespace

void check_resources(const Field& spec) {
  for (const char* list : {"initContainers", "containers"}) {
    for (const Field& container : spec[list].items()) {
      check_requirements(container["resources"]);
    }
  }
  if (spec["resources"]->exists()) {
    check_pod_level(spec["resources"]);
    check_covers_containers(spec);
  }
}

}  // namespace queuegate::validation
