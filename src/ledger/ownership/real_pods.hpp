#pragma once

#include <vector>

#include "queuegate/ledger/workload_record.hpp"

// A workload is charged from its spec, but its real pods can be more or larger than the spec says: they may
// have been made under another LimitRange, got a sidecar, or be terminating.
namespace queuegate {

// The unfinished pods below one owner, with equal pods counted together.
using RealPods = std::vector<PodSetRecord>;

// `sign` is 1 to add the pods and -1 to take them out.
void add_pods(RealPods& total, const std::vector<PodSetRecord>& pods, int sign);
std::int64_t pod_count(const RealPods& pods);

// The record as it must be charged, or null if its spec already covers the real pods. For example, a Job of
// three 1-CPU pods that still has one 4-CPU pod is charged 4 + 1 + 1.
RecordPtr with_real_pods(const WorkloadRecord& record, const RealPods& pods);

}  // namespace queuegate
