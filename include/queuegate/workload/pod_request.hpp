#pragma once

#include <cstdint>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/units/resources.hpp"
#include "queuegate/workload/cluster_state.hpp"

namespace queuegate {

// An amount that is absent or does not parse gives 0.
Quantity quantity_in(JsonView amount);
// An amount that does not parse, or is negative, is left out.
Resources read_resources(JsonView list);
Value resources_to_json(const Resources& resources);

// The container's own requests, with a limit standing in for a missing request.
Resources container_requests(JsonView container);

// Kueue puts a LimitRange's default request before a container's own limit, and takes a pod-level limit
// even when containers ask. The real Pod does neither.
enum class Arithmetic : std::uint8_t { pod, kueue };

// What the scheduler and ResourceQuota count for one pod of this spec. `overhead` comes from the pod's
// RuntimeClass.
Resources pod_request(JsonView pod_spec, const ContainerDefaults& defaults = {},
                      const Resources& overhead = {}, Arithmetic arithmetic = Arithmetic::pod);

}  // namespace queuegate
