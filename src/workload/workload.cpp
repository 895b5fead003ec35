#include "queuegate/workload/workload.hpp"

#include <algorithm>
#include <limits>

#include "queuegate/base/json/pointer.hpp"
#include "queuegate/workload/pod_request.hpp"
#include "queuegate/workload/progress.hpp"

namespace queuegate {
namespace {

// This cap keeps products and sums of counts in range. No real workload comes near it.
constexpr std::int64_t most_pods = std::numeric_limits<std::int32_t>::max();

std::int64_t count_at(JsonView node, std::int64_t absent) {
  return std::clamp<std::int64_t>(node.integer().value_or(absent), 0, most_pods);
}

std::int64_t pod_count(const PodSetPath& path, JsonView place) {
  std::int64_t product = 1;
  for (const std::string& pointer : path.counts) {
    std::int64_t factor = count_at(place.at(pointer), 1);
    if (&pointer != path.counts.data()) {
      factor = std::max<std::int64_t>(factor, 1);
    }
    if (&pointer == &path.counts.back() && !path.at_most.empty()) {
      factor = std::min(factor, count_at(place.at(path.at_most), most_pods));
    }
    product = std::min(product * factor, most_pods);
  }
  return product;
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

template <typename Visit>
void for_each_place(const Kind& kind, JsonView object, Visit visit) {
  for (const PodSetPath& path : kind.pod_sets) {
    const JsonView mode = path.when.empty() ? JsonView() : object.at(path.when);
    if (!mode.scalar().empty() && mode.scalar() != path.when_equals) {
      continue;
    }
    for (const std::string& pointer : expand_pointer(object, path.each)) {
      const JsonView place = object.at(pointer);
      if (place.exists() &&
          (place.at(path.pod_template)["spec"].exists() || !path.default_requests.empty())) {
        visit(path, place, pointer + path.pod_template);
      }
    }
  }
}

}  // namespace

std::optional<Owner> controller_of(JsonView object) {
  for (const JsonView reference : object["metadata"]["ownerReferences"].items()) {
    if (reference["controller"].is_true()) {
      return Owner{.group = std::string(group_of(reference["apiVersion"].text())),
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
  for_each_place(kind, object, [&](const PodSetPath& path, JsonView place, std::string pointer) {
    const JsonView spec = object.at(pointer)["spec"];
    const std::string_view runtime_class = stored_pod ? "" : spec["runtimeClassName"].text();
    const Resources overhead = runtime_class.empty() ? Resources() : cluster.overhead(runtime_class);
    PodSet set{.pointer = std::move(pointer),
               .has_template = spec.exists(),
               .count = pod_count(path, place),
               .per_pod = spec.exists() ? pod_request(spec, defaults, overhead) : path.default_requests,
               .demands = NodeDemands::read(spec)};
    if (stored_pod) {
      set.per_pod.raise_to(held_by_containers(object));
    } else if (stage == Stage::stored && kind.is_job() && !read_progress(kind, object).finished) {
      // A finished Job keeps its full size, which is what its run is priced by. A Job whose parallelism was
      // lowered still has its old pods.
      const JsonView status = object["status"];
      set.count = std::max(pods_still_needed(object),
                           count_at(status["active"], 0) + count_at(status["terminating"], 0));
    }
    workload.pods += set.count;
    workload.pod_sets.push_back(std::move(set));
  });
  workload.total = total_of<PodSet>(workload.pod_sets);
  return workload;
}

std::vector<std::pair<std::string, bool>> pod_set_places(const Kind& kind, JsonView object) {
  std::vector<std::pair<std::string, bool>> places;
  for_each_place(kind, object, [&](const PodSetPath&, JsonView, const std::string& pointer) {
    places.emplace_back(pointer, object.at(pointer)["spec"].exists());
  });
  return places;
}

Strings template_pointers(const Kind& kind, JsonView object) {
  if (kind.role == Role::template_owner) {
    return {kind.owned_template + (kind.makes_jobs ? "/spec/template" : "")};
  }
  Strings pointers;
  for (auto& [pointer, has_template] : pod_set_places(kind, object)) {
    if (has_template) {
      pointers.push_back(std::move(pointer));
    }
  }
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
