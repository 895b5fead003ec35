// A pod that names its node skips the scheduler, and so would escape flavors, partitions and the line.
#include <fmt/format.h>

#include "checks/checks.hpp"

namespace queuegate {

Findings check_node_name(const Case& placed) {
  // The scheduler sets nodeName on every Pod that it binds.
  if (placed.subject.stage == Stage::stored && placed.subject.kind.is_pod()) {
    return {};
  }
  Findings findings;
  for (const PodSet& set : placed.workload.pod_sets) {
    const std::string pointer = set.spec_pointer() + "/nodeName";
    if (const std::string node = placed.workload.object.at(pointer).scalar(); !node.empty()) {
      findings.push_back(
          {.code = Code::requirement,
           .message = fmt::format("{} sets nodeName, which goes round the scheduler", placed.subject.noun()),
           .fix = fmt::format(
               "remove nodeName; to ask for that node, use the nodeSelector kubernetes.io/hostname: {}",
               node),
           .pointer = placed.subject.submitted_pointer(pointer)});
    }
  }
  return findings;
}

}  // namespace queuegate
