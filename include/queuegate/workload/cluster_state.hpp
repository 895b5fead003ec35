#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/text/text.hpp"
#include "queuegate/base/units/resources.hpp"

namespace queuegate {

// What a namespace's LimitRanges give a container that names no amount.
struct ContainerDefaults {
  Resources requests;
  Resources limits;
  bool operator==(const ContainerDefaults&) const = default;
};

// The objects besides workloads and policy that a decision reads: LimitRange, RuntimeClass, Namespace,
// and the status of Kueue's ClusterQueue. Safe to share between threads.
class ClusterState {
 public:
  ClusterState();
  ClusterState(const ClusterState&) = delete;
  ClusterState& operator=(const ClusterState&) = delete;
  ~ClusterState();

  // Other kinds are ignored.
  void observe(std::string_view kind, JsonView object);
  void forget(std::string_view kind, JsonView object);
  // Objects of the kind that are not observed between these two calls are forgotten.
  void begin_list(std::string_view kind);
  void end_list(std::string_view kind);
  // The namespaces in which what a pod is charged may have changed since the last call. "" stands for all.
  Strings take_changed_namespaces();

  [[nodiscard]] ContainerDefaults container_defaults(std::string_view ns) const;
  [[nodiscard]] Resources overhead(std::string_view runtime_class) const;
  // nullopt: the namespace has not been seen.
  [[nodiscard]] std::optional<Labels> namespace_labels(std::string_view ns) const;
  // What Kueue has reserved in a ClusterQueue.
  [[nodiscard]] Resources kueue_usage(std::string_view cluster_queue, std::string_view flavor) const;

 private:
  struct Tables;
  std::unique_ptr<Tables> tables_;
};

}  // namespace queuegate
