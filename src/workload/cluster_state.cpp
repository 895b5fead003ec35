#include "queuegate/workload/cluster_state.hpp"

#include <mutex>
#include <shared_mutex>

#include "queuegate/workload/node_demands.hpp"
#include "queuegate/workload/pod_request.hpp"

namespace queuegate {
namespace {

template <typename Item>
using ByName = std::map<std::string, Item, std::less<>>;

ContainerDefaults read_limit_range(JsonView object) {
  ContainerDefaults defaults;
  for (const JsonView item : object["spec"]["limits"].items()) {
    if (item["type"].text() != "Container") {
      continue;
    }
    // The API server fills a LimitRange in like this; one read from a file has not been through it.
    Resources limits = read_resources(item["default"]);
    limits.fill_from(read_resources(item["max"]));
    Resources requests = read_resources(item["defaultRequest"]);
    requests.fill_from(limits);
    requests.fill_from(read_resources(item["min"]));
    limits.fill_from(defaults.limits);
    requests.fill_from(defaults.requests);
    defaults = {.requests = std::move(requests), .limits = std::move(limits)};
  }
  return defaults;
}

ByName<Resources> read_kueue_usage(JsonView object) {
  ByName<Resources> usage;
  for (const JsonView flavor : object["status"]["flavorsReservation"].items()) {
    for (const JsonView resource : flavor["resources"].items()) {
      usage[flavor["name"].str()].set(resource["name"].text(),
                                      Quantity::parse(resource["total"].scalar()).value_or(Quantity()));
    }
  }
  return usage;
}

// Gives true if the table changed.
template <typename Item>
bool store(ByName<Item>& table, const std::string& name, const Item& item) {
  const auto [place, added] = table.try_emplace(name);
  return std::exchange(place->second, item) != item || added;
}

template <typename Item>
const Item* lookup(const ByName<Item>& table, std::string_view name) {
  const auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

}  // namespace

struct ClusterObjects {
  // By "namespace/name".
  ByName<ContainerDefaults> limit_ranges;
  ByName<Resources> overheads;
  ByName<Labels> namespaces;
  ByName<ByName<Resources>> kueue_usage;

  static std::string key(std::string_view kind, JsonView object) {
    const std::string name = object["metadata"]["name"].str();
    return kind == "LimitRange" ? object["metadata"]["namespace"].str() + "/" + name : name;
  }

  bool observe(std::string_view kind, JsonView object) {
    const std::string name = key(kind, object);
    if (kind == "LimitRange") {
      return store(limit_ranges, name, read_limit_range(object));
    }
    if (kind == "RuntimeClass") {
      return store(overheads, name, read_resources(object["overhead"]["podFixed"]));
    }
    if (kind == "Namespace") {
      Labels labels = read_labels(object["metadata"]["labels"]);
      labels.emplace("kubernetes.io/metadata.name", name);
      namespaces[name] = std::move(labels);
    } else if (kind == "ClusterQueue") {
      kueue_usage[name] = read_kueue_usage(object);
    }
    return false;
  }

  // Calls `action` with the kind's table here and in `other`. Gives its result if the kind affects charges.
  template <typename Action>
  bool with_table(std::string_view kind, ClusterObjects& other, Action action) {
    if (kind == "Namespace") {
      action(namespaces, other.namespaces);
    } else if (kind == "ClusterQueue") {
      action(kueue_usage, other.kueue_usage);
    }
    return (kind == "LimitRange" && action(limit_ranges, other.limit_ranges)) ||
           (kind == "RuntimeClass" && action(overheads, other.overheads));
  }
};

struct ClusterState::Tables {
  std::shared_mutex mutex;
  ClusterObjects objects;
};

ClusterState::ClusterState() : tables_(std::make_unique<Tables>()) {}
ClusterState::~ClusterState() = default;

bool ClusterState::observe(std::string_view kind, JsonView object) {
  const std::scoped_lock lock(tables_->mutex);
  return tables_->objects.observe(kind, object);
}

bool ClusterState::forget(std::string_view kind, JsonView object) {
  const std::scoped_lock lock(tables_->mutex);
  ClusterObjects& objects = tables_->objects;
  return objects.with_table(
      kind, objects, [&](auto& table, auto&) { return table.erase(ClusterObjects::key(kind, object)) > 0; });
}

bool ClusterState::replace_all(std::string_view kind, const std::vector<Value>& objects) {
  ClusterObjects fresh;
  for (const Value& object : objects) {
    fresh.observe(kind, object);
  }
  const std::scoped_lock lock(tables_->mutex);
  return tables_->objects.with_table(kind, fresh, [](auto& table, auto& replacement) {
    table.swap(replacement);
    return table != replacement;
  });
}

ContainerDefaults ClusterState::container_defaults(std::string_view ns) const {
  const std::string prefix = std::string(ns) + "/";
  const std::shared_lock lock(tables_->mutex);
  const auto& ranges = tables_->objects.limit_ranges;
  // Kubernetes does not say which of two LimitRanges wins, so the larger amount is counted.
  ContainerDefaults defaults;
  for (auto range = ranges.lower_bound(prefix); range != ranges.end() && range->first.starts_with(prefix);
       ++range) {
    defaults.requests.raise_to(range->second.requests);
    defaults.limits.raise_to(range->second.limits);
  }
  return defaults;
}

Resources ClusterState::overhead(std::string_view runtime_class) const {
  const std::shared_lock lock(tables_->mutex);
  const Resources* found = lookup(tables_->objects.overheads, runtime_class);
  return found == nullptr ? Resources() : *found;
}

std::optional<Labels> ClusterState::namespace_labels(std::string_view ns) const {
  const std::shared_lock lock(tables_->mutex);
  const Labels* found = lookup(tables_->objects.namespaces, ns);
  return found == nullptr ? std::nullopt : std::optional(*found);
}

Resources ClusterState::kueue_usage(std::string_view cluster_queue, std::string_view flavor) const {
  const std::shared_lock lock(tables_->mutex);
  const auto* flavors = lookup(tables_->objects.kueue_usage, cluster_queue);
  const Resources* found = flavors == nullptr ? nullptr : lookup(*flavors, flavor);
  return found == nullptr ? Resources() : *found;
}

}  // namespace queuegate
