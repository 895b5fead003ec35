#include "queuegate/workload/cluster_state.hpp"

#include <algorithm>
#include <mutex>
#include <ranges>
#include <set>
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
    // The API server fills a LimitRange in like this, but a LimitRange from a file has not been through the
    // API server.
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

template <typename Item>
const Item* lookup(const ByName<Item>& table, std::string_view name) {
  const auto found = table.find(name);
  return found == table.end() ? nullptr : &found->second;
}

// A LimitRange is kept by "namespace/name", and the other kinds by name.
std::string table_key(std::string_view kind, JsonView object) {
  const std::string name = object["metadata"]["name"].str();
  return kind == "LimitRange" ? object["metadata"]["namespace"].str() + "/" + name : name;
}

}  // namespace

struct ClusterState::Tables {
  std::shared_mutex mutex;
  ByName<ContainerDefaults> limit_ranges;
  ByName<Resources> overheads;
  ByName<Labels> namespaces;
  ByName<ByName<Resources>> kueue_usage;
  // For each kind that is being listed, the keys that the list has not brought yet.
  ByName<std::set<std::string>> unlisted;
  std::set<std::string> changed_namespaces;

  template <typename Action>
  void with_table(std::string_view kind, Action action) {
    if (kind == "LimitRange") {
      action(limit_ranges);
    } else if (kind == "RuntimeClass") {
      action(overheads);
    } else if (kind == "Namespace") {
      action(namespaces);
    } else if (kind == "ClusterQueue") {
      action(kueue_usage);
    }
  }

  void note_change(std::string_view kind, const std::string& key) {
    if (kind == "LimitRange") {
      changed_namespaces.insert(key.substr(0, key.find('/')));
    } else if (kind == "RuntimeClass") {
      changed_namespaces.insert("");
    }
  }

  template <typename Item>
  void store(std::string_view kind, JsonView object, ByName<Item>& table, const Item& item) {
    const std::string key = table_key(kind, object);
    const std::scoped_lock lock(mutex);
    if (std::exchange(table[key], item) != item) {
      note_change(kind, key);
    }
    if (const auto list = unlisted.find(kind); list != unlisted.end()) {
      list->second.erase(key);
    }
  }

  void erase(std::string_view kind, const std::string& key) {
    with_table(kind, [&](auto& table) {
      if (table.erase(key) > 0) {
        note_change(kind, key);
      }
    });
  }
};

ClusterState::ClusterState() : tables_(std::make_unique<Tables>()) {}
ClusterState::~ClusterState() = default;

void ClusterState::observe(std::string_view kind, JsonView object) {
  if (kind == "LimitRange") {
    tables_->store(kind, object, tables_->limit_ranges, read_limit_range(object));
  } else if (kind == "RuntimeClass") {
    tables_->store(kind, object, tables_->overheads, read_resources(object["overhead"]["podFixed"]));
  } else if (kind == "Namespace") {
    Labels labels = read_labels(object["metadata"]["labels"]);
    labels.emplace("kubernetes.io/metadata.name", object["metadata"]["name"].text());
    tables_->store(kind, object, tables_->namespaces, labels);
  } else if (kind == "ClusterQueue") {
    tables_->store(kind, object, tables_->kueue_usage, read_kueue_usage(object));
  }
}

void ClusterState::forget(std::string_view kind, JsonView object) {
  const std::scoped_lock lock(tables_->mutex);
  tables_->erase(kind, table_key(kind, object));
}

void ClusterState::begin_list(std::string_view kind) {
  const std::scoped_lock lock(tables_->mutex);
  tables_->with_table(kind, [&](const auto& table) {
    const auto keys = std::views::keys(table);
    tables_->unlisted[std::string(kind)] = {keys.begin(), keys.end()};
  });
}

void ClusterState::end_list(std::string_view kind) {
  const std::scoped_lock lock(tables_->mutex);
  if (const auto list = tables_->unlisted.extract(std::string(kind))) {
    std::ranges::for_each(list.mapped(), [&](const std::string& key) { tables_->erase(kind, key); });
  }
}

Strings ClusterState::take_changed_namespaces() {
  const std::scoped_lock lock(tables_->mutex);
  const std::set<std::string> changed = std::exchange(tables_->changed_namespaces, {});
  return {changed.begin(), changed.end()};
}

ContainerDefaults ClusterState::container_defaults(std::string_view ns) const {
  const std::string prefix = std::string(ns) + "/";
  const std::shared_lock lock(tables_->mutex);
  const auto& ranges = tables_->limit_ranges;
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
  const Resources* found = lookup(tables_->overheads, runtime_class);
  return found == nullptr ? Resources() : *found;
}

std::optional<Labels> ClusterState::namespace_labels(std::string_view ns) const {
  const std::shared_lock lock(tables_->mutex);
  const Labels* found = lookup(tables_->namespaces, ns);
  return found == nullptr ? std::nullopt : std::optional(*found);
}

Resources ClusterState::kueue_usage(std::string_view cluster_queue, std::string_view flavor) const {
  const std::shared_lock lock(tables_->mutex);
  const auto* flavors = lookup(tables_->kueue_usage, cluster_queue);
  const Resources* found = flavors == nullptr ? nullptr : lookup(*flavors, flavor);
  return found == nullptr ? Resources() : *found;
}

}  // namespace queuegate
