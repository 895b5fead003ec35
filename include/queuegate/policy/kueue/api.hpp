#pragma once

#include <vector>

#include "queuegate/workload/kind.hpp"

namespace queuegate {

// Kueue's objects that are part of a policy.
inline const std::vector<ApiResource>& kueue_policy_resources() {
  const auto resource = [](const char* kind, const char* plural) {
    return ApiResource{.group = "kueue.x-k8s.io", .version = "v1beta2", .kind = kind, .resource = plural};
  };
  static const std::vector<ApiResource> resources{
      resource("ResourceFlavor", "resourceflavors"), resource("ClusterQueue", "clusterqueues"),
      resource("Cohort", "cohorts"), resource("LocalQueue", "localqueues"),
      resource("WorkloadPriorityClass", "workloadpriorityclasses")};
  return resources;
}

}  // namespace queuegate
