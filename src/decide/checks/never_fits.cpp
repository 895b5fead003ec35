// A workload that exceeds a limit on its own is refused, however long it could wait.
#include <fmt/format.h>

#include <algorithm>

#include "checks/checks.hpp"

namespace queuegate {
namespace {

// Pods that will be workloads of their own are no part of a wrapper's charge, but they run beside it.
std::optional<Charges> charges_with_separate_pods(const Case& placed) {
  const std::vector<PodSet>& sets = placed.workload.pod_sets;
  if (std::ranges::none_of(sets, &PodSet::is_separate)) {
    return std::nullopt;
  }
  WorkloadRecord whole = placed.record;
  for (std::size_t index = 0; index < sets.size(); ++index) {
    whole.pods.edit()[index].count = sets[index].count;
  }
  return charges_of(placed.subject.policy, whole);
}

std::string fix_to_fit(const Case& placed, const Name& resource, Quantity most) {
  if (most.is_zero()) {
    return "use another queue";
  }
  if (placed.record.request().resources.has(resource)) {
    return fmt::format("ask for at most {} in the annotation {}", most.str(resource),
                       line_annotation::resources);
  }
  std::string fix =
      fmt::format("ask for at most {} {} over all the pods that run at once", most.str(resource), resource);
  if (placed.subject.kind.is_job() && placed.workload.pods > 1) {
    const Quantity each = resource == pods_resource ? Quantity::whole(1)
                                                    : placed.workload.pod_sets.front().per_pod.get(resource);
    if (!each.is_zero() && each <= most) {
      fix += fmt::format(", as with spec.parallelism: {}",
                         static_cast<std::int64_t>(most.milli() / each.milli()));
    }
  }
  return fix;
}

}  // namespace

Findings check_never_fits(const Case& placed) {
  const std::optional<Charges> whole = charges_with_separate_pods(placed);
  Findings findings;
  for (const Charge& charge : whole ? whole->limits : placed.charges.limits) {
    for (const auto& [resource, amount] : charge.amount) {
      const Quantity most = charge.max.get(resource);
      if (amount <= most) {
        continue;
      }
      Finding finding{
          .code = Code::never_fits,
          .message = fmt::format("{} needs {} {}, but the whole limit of {} is {}", placed.subject.noun(),
                                 amount.str(resource), resource, charge.scope(), most.str(resource)),
          .fix = fix_to_fit(placed, resource, most),
          .pointer = size_pointer(placed.subject, placed.workload)};
      findings.push_back(in_words_of(charge, placed.record, std::move(finding)));
    }
  }
  return findings;
}

}  // namespace queuegate
