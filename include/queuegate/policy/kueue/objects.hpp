#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/text/text.hpp"
#include "queuegate/base/units/resources.hpp"
#include "queuegate/workload/cluster_state.hpp"
#include "queuegate/workload/node_demands.hpp"

namespace queuegate {

struct KueueQuota {
  Quantity nominal;
  std::optional<Quantity> borrowing_limit;
  std::optional<Quantity> lending_limit;
};

struct ResourceGroup {
  Strings covered;
  // In order of preference.
  Strings flavors;
};

// A ClusterQueue or a Cohort: a node of Kueue's quota tree.
struct QuotaOwner {
  std::string name;
  // The cohort above it; empty for none.
  std::string parent;
  std::vector<ResourceGroup> groups;
  // By flavor, then resource.
  std::map<std::string, std::map<std::string, KueueQuota, std::less<>>, std::less<>> quotas;
  Position source;
};

struct ClusterQueue : QuotaOwner {
  // All must hold. Nothing admits no namespace.
  std::optional<std::vector<LabelRequirement>> namespace_selector;
  // "Hold" or "HoldAndDrain"; empty while it admits.
  std::string stop_policy;
};

struct LocalQueue {
  std::string cluster_queue;
  std::string stop_policy;
  Position source;
};

// Kueue's objects, but for ResourceFlavors, which are merged into the policy's flavors.
struct KueueObjects {
  bool on = false;
  // The kinds whose objects are all known. That one of another kind is missing proves nothing.
  Strings known_kinds;
  // By namespace, then name. One written without a namespace is under "", and is found in all.
  std::map<std::string, std::map<std::string, LocalQueue, std::less<>>, std::less<>> local_queues;
  std::map<std::string, ClusterQueue, std::less<>> cluster_queues;
  std::map<std::string, QuotaOwner, std::less<>> cohorts;
  Strings priority_classes;
  // What is directly under each cohort, whether or not it has an object.
  struct Members {
    Strings cluster_queues;
    Strings cohorts;
  };
  std::map<std::string, Members, std::less<>> members;
  // A name that no Queue has may be a LocalQueue that was not given.
  bool has_unseen_queues = false;

  [[nodiscard]] bool knows(std::string_view kind) const { return contains(known_kinds, kind); }
  [[nodiscard]] const LocalQueue* find_local_queue(std::string_view ns, std::string_view name) const;

  // The most that the queue could ever get, borrowing included. Nothing if objects that are not known
  // could raise it without bound.
  [[nodiscard]] std::optional<Quantity> most_ever(const ClusterQueue& queue, std::string_view flavor,
                                                  std::string_view resource) const;
  // What it could get now, without preempting.
  [[nodiscard]] std::optional<Quantity> free_now(const ClusterQueue& queue, std::string_view flavor,
                                                 std::string_view resource,
                                                 const ClusterState& cluster) const;
};

}  // namespace queuegate
