#include "queuegate/workload/workload.hpp"

#include <algorithm>
#include <limits>

#include "queuegate/base/json/pointer.hpp"
#include "queuegate/workload/line_request.hpp"
#include "queuegate/workload/pod_request.hpp"
#include "queuegate/workload/progress.hpp"
#include "stages.hpp"

namespace queuegate {
namespace {

// This cap keeps products and sums of counts in range. No real workload comes near it.
constexpr std::int64_t most_pods = std::numeric_limits<std::int32_t>::max();

std::int64_t count_at(JsonView node, std::int64_t absent) {
  return std::clamp<std::int64_t>(node.integer().value_or(absent), 0, most_pods);
}

std::int64_t replica_count(const Replicas& replicas, JsonView place) {
  if (replicas.pointer.empty()) {
    return 1;
  }
  std::int64_t count = count_at(place.at(replicas.pointer), replicas.absent);
  if (!replicas.max.empty()) {
    count = std::min(count, count_at(place.at(replicas.max), most_pods));
  }
  if (!replicas.min.empty()) {
    count = std::max(count, count_at(place.at(replicas.min), 0));
  }
  return count;
}

std::int64_t pod_count(const PodSetPath& path, JsonView place) {
  if (!path.suspend.empty() && place.at(path.suspend).is_true()) {
    return 0;
  }
  std::int64_t product = replica_count(path.replicas, place);
  for (const std::string& pointer : path.counts) {
    std::int64_t factor = count_at(place.at(pointer), 1);
    if (&pointer != path.counts.data() || !path.replicas.pointer.empty()) {
      factor = std::max<std::int64_t>(factor, 1);
    }
    if (&pointer == &path.counts.back()) {
      factor =
          std::min(factor, path.at_most.empty() ? most_pods : count_at(place.at(path.at_most), most_pods));
      factor = std::max<std::int64_t>(factor - path.less, 0);
    }
    product = std::min(product * factor, most_pods);
  }
  return product;
}

Resources requests_at(JsonView requirements) {
  Resources requests = read_resources(requirements["requests"]);
  requests.fill_from(read_resources(requirements["limits"]));
  return requests;
}

Resources added_requests(const PodSetPath& path, JsonView object) {
  Resources sum;
  for (const AddedContainer& container : path.added_containers) {
    if (container.when.holds_for(object)) {
      const JsonView own = container.resources.empty() ? JsonView() : object.at(container.resources);
      sum += own.exists() ? requests_at(own) : container.requests;
    }
  }
  return sum;
}

Resources estimated_requests(const PodSetPath& path, JsonView place) {
  Resources requests = path.resources.empty() ? Resources() : requests_at(place.at(path.resources));
  for (const AmountPath& amount : path.amounts) {
    const std::string name =
        amount.resource.empty() ? place.at(amount.resource_pointer).str() : amount.resource;
    const JsonView field = place.at(amount.pointer);
    if (const auto quantity = field.exists() ? Quantity::parse(field.scalar()) : std::nullopt;
        quantity && *quantity >= Quantity() && !name.empty()) {
      requests.set(name, *quantity);
    }
  }
  return requests;
}

// "1,3-5" holds four.
std::int64_t index_count(std::string_view ranges) {
  std::int64_t count = 0;
  for (const std::string& range : split(ranges, ',')) {
    const Strings ends = split(range, '-');
    const auto end_at = [&ends](std::size_t index) {
      return std::min(parse_integer(ends[index]).value_or(0), most_pods);
    };
    count += ends.size() == 2 ? std::max<std::int64_t>(0, end_at(1) - end_at(0)) + 1 : 1;
  }
  return count;
}

// A container that was asked to shrink holds its old size until the kubelet has resized it.
Resources held_by_containers(JsonView pod) {
  Resources held;
  for (const JsonView container : pod["status"]["containerStatuses"].items()) {
    held += read_resources(container["resources"]["requests"]);
  }
  return held;
}

// Where one pod set is.
struct Place {
  const PodSetPath& path;
  // The object that has the pod set. In a wrapper, that may be a wrapped object.
  JsonView object;
  // What the path's `each` points to.
  JsonView element;
  // Points from the outermost object to the template.
  std::string pointer;
  Phases phases = 0;
};

bool has_pods(const PodSetPath& path, JsonView element) {
  if (path.is_estimate()) {
    return path.resources.empty() ? element.exists() : element.at(path.resources).exists();
  }
  return element.exists() &&
         (element.at(path.pod_template)["spec"].exists() || !path.default_requests.empty());
}

template <typename Visit>
void for_each_place(const Kind& outer_kind, JsonView outer, Visit visit) {
  // The phases of two lists of stages say nothing of each other, so only the first list has any.
  bool has_phases = false;
  visit_with_wrapped(outer_kind, outer, [&](const Kind& kind, const std::string& prefix) {
    const JsonView object = outer.at(prefix);
    for (const PodSetPath& path : kind.pod_sets) {
      if (!path.when.holds_for(object)) {
        continue;
      }
      const auto visit_element = [&](const std::string& pointer, Phases phases) {
        if (const JsonView element = object.at(pointer); has_pods(path, element)) {
          visit(Place{.path = path,
                      .object = object,
                      .element = element,
                      .pointer = prefix + pointer + path.pod_template,
                      .phases = phases});
        }
      };
      if (path.each.empty()) {
        visit_element(path.each, 0);
        continue;
      }
      const Strings pointers = expand_pointer(object, path.each);
      const std::vector<Phases> phases =
          has_phases ? std::vector<Phases>() : phases_of(path, object, pointers);
      has_phases = has_phases || !phases.empty();
      for (std::size_t index = 0; index < pointers.size(); ++index) {
        visit_element(pointers[index], phases.empty() ? 0 : phases[index]);
      }
    }
  });
}

JsonView spec_of(const Place& place) {
  return place.path.is_estimate() ? JsonView() : place.element.at(place.path.pod_template)["spec"];
}

PodSet read_pod_set(Place place, const ContainerDefaults& defaults, const Resources& overhead) {
  const JsonView spec = spec_of(place);
  PodSet set{.pointer = std::move(place.pointer),
             .has_template = spec.exists(),
             .is_estimate = place.path.is_estimate(),
             .is_separate = place.path.is_separate,
             .count = pod_count(place.path, place.element),
             .per_pod = spec.exists() ? pod_request(spec, defaults, overhead) : place.path.default_requests,
             .added = added_requests(place.path, place.object),
             .phases = place.phases,
             .demands = NodeDemands::read(spec)};
  set.per_pod += set.added;
  if (set.is_estimate) {
    set.per_pod.override_with(estimated_requests(place.path, place.element));
    // The real pods' tolerations are not known yet, so no taint may rule a flavor out.
    set.demands.tolerations.push_back({.op = "Exists"});
  }
  return set;
}

}  // namespace

Resources PodSet::total() const {
  Resources sum = per_pod.times(count);
  return count > 0 ? sum += shared : sum;
}

Resources PodSet::most_on_node() const {
  Resources most = per_pod;
  for (const PodClaim& claim : claims) {
    if (claim.is_shared) {
      most += claim.devices;
    }
  }
  return most;
}

void Workload::add_up() {
  pods = peak_of<PodSet>(pod_sets, [](const PodSet& set) { return set.count; });
  total = peak_of<PodSet>(pod_sets, [](const PodSet& set) { return set.total(); });
  if (const auto request = read_line_request(object)) {
    total += request->resources;
  }
}

std::optional<Owner> controller_of(JsonView object) {
  for (const JsonView reference : object["metadata"]["ownerReferences"].items()) {
    if (reference["controller"].is_true()) {
      return Owner{.api_version = reference["apiVersion"].str(),
                   .group = std::string(group_of(reference["apiVersion"].text())),
                   .kind = reference["kind"].str(),
                   .name = reference["name"].str(),
                   .uid = reference["uid"].str()};
    }
  }
  return std::nullopt;
}

std::int64_t pods_still_needed(JsonView job) {
  const JsonView status = job["status"];
  const std::int64_t wanted = count_at(job["spec"]["parallelism"], 1);
  const std::int64_t done = count_at(status["succeeded"], 0) + index_count(status["failedIndexes"].text());
  const std::int64_t remaining = count_at(job["spec"]["completions"], wanted) - done;
  return std::min(wanted, std::max<std::int64_t>(remaining, 1));
}

Workload read_workload(const Kind& kind, JsonView object, std::string_view ns, const ClusterState& cluster,
                       Stage stage) {
  // A stored Pod already has its defaults and overhead, and today's LimitRanges do not apply to it.
  const bool stored_pod = stage == Stage::stored && kind.is_pod();
  const ContainerDefaults defaults = stored_pod ? ContainerDefaults() : cluster.container_defaults(ns);
  Workload workload{.kind = &kind, .object = object};
  for_each_place(kind, object, [&](Place place) {
    const std::string_view runtime_class = stored_pod ? "" : spec_of(place)["runtimeClassName"].text();
    PodSet set = read_pod_set(std::move(place), defaults,
                              runtime_class.empty() ? Resources() : cluster.overhead(runtime_class));
    if (stored_pod) {
      set.per_pod.raise_to(held_by_containers(object));
    } else if (stage == Stage::stored && kind.is_job() && !read_progress(kind, object).finished) {
      // A finished Job keeps its full size, which is what its run is priced by. A Job whose parallelism was
      // lowered still has its old pods.
      const JsonView status = object["status"];
      set.count = std::max(pods_still_needed(object),
                           count_at(status["active"], 0) + count_at(status["terminating"], 0));
    }
    workload.pod_sets.push_back(std::move(set));
  });
  workload.add_up();
  return workload;
}

std::vector<std::pair<std::string, bool>> pod_set_places(const Kind& kind, JsonView object) {
  std::vector<std::pair<std::string, bool>> places;
  for_each_place(kind, object,
                 [&](const Place& place) { places.emplace_back(place.pointer, spec_of(place).exists()); });
  return places;
}

Strings template_pointers(const Kind& kind, JsonView object) {
  if (kind.role == Role::template_owner) {
    return {kind.owned_template + (kind.makes_jobs ? "/spec/template" : "")};
  }
  Strings pointers;
  for_each_place(kind, object, [&pointers](Place place) {
    if (spec_of(place).exists()) {
      pointers.push_back(std::move(place.pointer));
    }
  });
  return pointers;
}

Strings container_pointers(JsonView object, std::string_view spec_pointer) {
  Strings pointers;
  for (const char* list : {"initContainers", "containers"}) {
    const JsonView containers = object.at(spec_pointer)[list];
    for (std::size_t index = 0; containers.is_array() && index < containers.size(); ++index) {
      pointers.push_back(child_pointer(spec_pointer, list) + "/" + std::to_string(index));
    }
  }
  return pointers;
}

std::string display_name(JsonView object) {
  const JsonView metadata = object["metadata"];
  return metadata["name"].scalar().empty() ? metadata["generateName"].scalar() : metadata["name"].scalar();
}

}  // namespace queuegate
