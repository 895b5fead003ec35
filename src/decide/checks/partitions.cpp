// The nodes of an exclusive flavor are for that flavor's workloads. Any other workload that asks for those
// nodes could never run.
#include <fmt/format.h>

#include <algorithm>

#include "checks/checks.hpp"
#include "flavors/injection.hpp"
#include "flavors/slots.hpp"

namespace queuegate {
namespace {

// Whether every value of the label that the pods accept is excluded.
bool asks_only_for(const NodeDemands& demands, const LabelRequirement& exclusion) {
  const auto is_excluded = [&exclusion](const std::string& value) {
    return contains(exclusion.values, value);
  };
  if (const auto selected = demands.selector.find(exclusion.key); selected != demands.selector.end()) {
    return is_excluded(selected->second);
  }
  const auto asks = [&](const LabelRequirement& requirement) {
    return requirement.key == exclusion.key && requirement.op == "In" &&
           std::ranges::all_of(requirement.values, is_excluded);
  };
  return !demands.terms.empty() && std::ranges::all_of(demands.terms, [&asks](const NodeTerm& term) {
    return std::ranges::any_of(term.expressions, asks);
  });
}

Strings queues_with(const Subject& subject, const std::string& key, const Strings& values) {
  Strings names = subject.policy.queue_names(subject.variables());
  std::erase_if(names, [&](const std::string& name) {
    const auto queue = subject.policy.find_queue(name, subject.variables());
    return !queue || queue->spec->route_only ||
           std::ranges::none_of(flavors_in_reach(subject.policy, *queue, subject.variables()),
                                [&](const Flavor* flavor) {
                                  const auto label = flavor->node_labels.find(key);
                                  return flavor->exclusive && label != flavor->node_labels.end() &&
                                         contains(values, label->second);
                                });
  });
  return names;
}

}  // namespace

Findings check_partitions(const Case& placed) {
  const Subject& subject = placed.subject;
  Findings findings;
  for (std::size_t index = 0; index < placed.own_demands.size(); ++index) {
    for (const LabelRequirement& exclusion :
         exclusions_for(subject.policy, placed.record.pods[index].flavors)) {
      if (!asks_only_for(placed.own_demands[index], exclusion)) {
        continue;
      }
      const Strings asked = placed.own_demands[index].values_asked(exclusion.key);
      const Strings queues = queues_with(subject, exclusion.key, asked);
      // If the queue has the flavor, the choice of flavors has already reported why the flavor did not suit.
      if (!contains(queues, placed.queue.name) || subject.identity.submitted_kind == "DaemonSet") {
        findings.push_back(
            {.code = Code::no_flavor,
             .message =
                 fmt::format("{} asks for nodes with {}={}, which are a partition that queue {} may not use",
                             subject.noun(), exclusion.key, join(asked, " or "), placed.queue.name),
             .fix = fmt::format("do not ask for those nodes{}{}",
                                queues.empty() ? "" : ", or submit to queue ", listing(queues, "or")),
             .pointer =
                 subject.submitted_pointer(placed.workload.pod_sets[index].spec_pointer() + "/nodeSelector"),
             .source = placed.queue.spec->source});
      }
    }
  }
  return findings;
}

}  // namespace queuegate
