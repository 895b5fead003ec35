#include "requests/size_limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "edits/draft.hpp"
#include "queuegate/workload/workload.hpp"
#include "trust.hpp"

namespace queuegate {
namespace {

constexpr std::size_t most_parts = 10'000;

std::size_t parts_of(const Kind& kind, JsonView object) {
  std::size_t parts = 0;
  for (const std::string& pointer : template_pointers(kind, object)) {
    const JsonView spec = object.at(pointer)["spec"];
    // A template with no containers is work too.
    parts += std::max<std::size_t>(spec["containers"].size(), 1) + spec["initContainers"].size() +
             spec["ephemeralContainers"].size() + spec.at(node_terms_pointer).size();
  }
  return parts;
}

}  // namespace

std::optional<Finding> size_refusal(const Policy& policy, const Submission& submission, const Kind& kind) {
  const std::size_t parts = parts_of(kind, submission.object);
  // One that is stored already can still be edited, and so lose its finalizers.
  if (parts <= most_parts ||
      (submission.old_object.exists() && parts <= parts_of(kind, submission.old_object)) ||
      is_exempt(policy, submission.ns, submission.user, submission.groups)) {
    return std::nullopt;
  }
  return Finding{
      .code = Code::invalid,
      .message = fmt::format("the {} has {} containers and node affinity terms, and the limit is {}",
                             kind.api.kind, parts, most_parts),
      .fix = "split it into smaller workloads",
      .pointer = "/spec"};
}

Finding too_many_edits(const Subject& subject) {
  return {
      .code = Code::invalid,
      .message = fmt::format("the policy would change more of {} than the limit of {} edits or {} KiB allows",
                             subject.noun(), most_edits, largest_stamp / 1024),
      .fix = "split it into smaller workloads, or write the values that the policy sets yourself",
      .pointer = subject.submitted_pointer("/spec")};
}

}  // namespace queuegate
