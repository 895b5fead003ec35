#include "flavors/suitability.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "queuegate/base/json/pointer.hpp"

namespace queuegate {
namespace {

std::string demand_pointer(const Subject& subject, const PodSet& set, const std::string& key) {
  return subject.submitted_pointer(set.demands.selector.contains(key)
                                       ? child_pointer(set.spec_pointer() + "/nodeSelector", key)
                                       : set.spec_pointer() + "/affinity");
}

std::string value_fix(const std::string& key, const Strings& asked, const Strings& known) {
  const std::string guess = closest(asked.front(), known);
  const std::string others =
      known.size() > 1 ? fmt::format(" (the known values are {})", listing(known, "and")) : "";
  return guess.empty() ? fmt::format("set {} to {}, or leave it out", key, listing(known, "or"))
                       : fmt::format("did you mean {}: {}?{}", key, guess, others);
}

// The label keys for which the pods accept none of the flavors' values, each with the flavors' values.
std::map<std::string, Strings> unmet_keys(const NodeDemands& demands,
                                          const std::vector<const Flavor*>& flavors) {
  std::map<std::string, Strings> offered;
  for (const Flavor* flavor : flavors) {
    for (const auto& [key, value] : flavor->node_labels) {
      add_once(offered[key], value);
    }
  }
  std::erase_if(offered, [&demands](const auto& item) {
    const auto is_accepted = [&](const std::string& value) {
      return !demands.contradicts({{item.first, value}});
    };
    return demands.values_asked(item.first).empty() || std::ranges::any_of(item.second, is_accepted);
  });
  return offered;
}

}  // namespace

std::string reasons_of(const Objections& objections) {
  Strings reasons;
  std::ranges::transform(objections, std::back_inserter(reasons), &Objection::reason);
  return join(reasons, "; ");
}

Objections node_objections(const Flavor& flavor, const NodeDemands& demands, const Resources& per_pod) {
  Objections objections;
  if (demands.contradicts(flavor.node_labels)) {
    Strings labels;
    for (const auto& [key, value] : flavor.node_labels) {
      if (demands.contradicts({{key, value}})) {
        labels.push_back(fmt::format("{}={}", key, value));
      }
    }
    objections.push_back({.reason = labels.empty() ? "its labels meet no term of the node affinity"
                                                   : "its nodes have " + join(labels, ", "),
                          .source = flavor.source});
  }
  std::vector<Taint> taints = flavor.node_taints;
  std::erase_if(taints, [&flavor](const Taint& taint) {
    return std::ranges::any_of(flavor.tolerations,
                               [&taint](const Toleration& own) { return own.tolerates(taint); });
  });
  if (const Taint* taint = demands.untolerated(taints)) {
    objections.push_back({.reason = fmt::format("its nodes' taint {}={}:{} is not tolerated", taint->key,
                                                taint->value, taint->effect),
                          .source = flavor.source});
  }
  for (const auto& [resource, most] : flavor.max_per_pod) {
    if (const Quantity asked = per_pod.get(resource); asked > most) {
      objections.push_back({.about_size = true,
                            .reason = fmt::format("a pod asks for {} {} and its nodes hold {}",
                                                  asked.str(resource), resource, most.str(resource)),
                            .source = flavor.source});
    }
  }
  for (const auto& [resource, least] : flavor.min_per_pod) {
    if (const Quantity asked = per_pod.get(resource); asked < least) {
      objections.push_back(
          {.is_too_small = true,
           .reason = fmt::format("a pod asks for {} {} and its nodes are kept for pods with at least {}",
                                 asked.str(resource), resource, least.str(resource)),
           .source = flavor.source});
    }
  }
  return objections;
}

Objections missing_label_reasons(const Flavor& flavor, const NodeDemands& demands,
                                 const std::vector<const Flavor*>& reach) {
  if (demands.selector.empty() && demands.terms.empty()) {
    return {};
  }
  for (const Flavor* other : reach) {
    for (const auto& [key, value] : other->node_labels) {
      if (!flavor.node_labels.contains(key) && demands.insists_on(key, value)) {
        return {{.reason = fmt::format("it does not offer {}={}", key, value), .source = flavor.source}};
      }
    }
  }
  return {};
}

Objections limit_objections(const Policy& policy, const Flavor& flavor, const WorkloadRecord& record) {
  Objections objections;
  for (const Charge& charge : charges_of(policy, record).limits) {
    for (const auto& [resource, amount] : charge.amount) {
      if (const Quantity most = charge.max.get(resource);
          charge.limit->flavor == flavor.name && charge.enforced() && amount > most) {
        objections.push_back(
            {.about_size = true,
             .reason = fmt::format("{} {} is more than the limit of {} for {}", amount.str(resource),
                                   resource, most.str(resource), charge.scope()),
             .source = charge.limit->source});
      }
    }
  }
  return objections;
}

Finding no_flavor_finding(const Subject& subject, const QueueRef& queue, const PodSet& set, const Slot& slot,
                          const std::vector<Objections>& objections) {
  Finding finding{.code = Code::no_flavor,
                  .fix = "change the nodeSelector, affinity or tolerations to match one of these flavors",
                  .pointer = subject.submitted_pointer(set.spec_pointer() + "/nodeSelector"),
                  .source = queue.spec->source};
  Strings verdicts;
  const Objections* only_size = nullptr;
  for (std::size_t index = 0; index < objections.size(); ++index) {
    verdicts.push_back(fmt::format("{} ({})", slot.flavors[index]->name, reasons_of(objections[index])));
    only_size =
        std::ranges::all_of(objections[index], &Objection::about_size) ? &objections[index] : only_size;
  }
  const std::string why = listing(verdicts, "and");
  if (const auto unmet = unmet_keys(set.demands, slot.flavors); !unmet.empty()) {
    const auto& [key, offered] = *unmet.begin();
    const Strings asked = set.demands.values_asked(key);
    finding.message = fmt::format("{} asks for {}={}, which suits no flavor of queue {}: {}", subject.noun(),
                                  key, join(asked, " or "), queue.name, why);
    finding.fix = value_fix(key, asked, offered);
    finding.pointer = demand_pointer(subject, set, key);
  } else if (only_size != nullptr) {
    finding.code = Code::never_fits;
    finding.message =
        fmt::format("{} is too large for every flavor of queue {}: {}", subject.noun(), queue.name, why);
    finding.fix = "ask for no more than one of these flavors allows";
    finding.pointer = subject.submitted_pointer(set.spec_pointer() + "/containers/0/resources");
    finding.source = only_size->front().source;
  } else {
    finding.message = fmt::format("no flavor of queue {} suits {}: {}", queue.name, subject.noun(), why);
    if (std::ranges::all_of(objections, [](const Objections& own) {
          return std::ranges::any_of(own, &Objection::is_too_small);
        })) {
      finding.fix = "use a queue that has nodes for such pods";
    }
  }
  return finding;
}

Findings missing_label_warnings(const Subject& subject, const PodSet& set,
                                const std::vector<const Flavor*>& flavors) {
  Findings findings;
  for (const auto& label : subject.policy.flavor_label_values) {
    const std::string& key = label.first;
    const Strings& known = label.second;
    const bool is_offered = std::ranges::any_of(
        flavors, [&key](const Flavor* flavor) { return flavor->node_labels.contains(key); });
    const Strings asked = is_offered ? Strings() : set.demands.values_asked(key);
    if (asked.empty()) {
      continue;
    }
    const bool is_known = std::ranges::find_first_of(asked, known) != asked.end();
    // A queue with no flavors leaves the nodes to the user, so only a value that no flavor has is suspect.
    if (!flavors.empty() || !is_known) {
      findings.push_back(
          {.code = Code::no_flavor,
           .severity = Severity::warning,
           .message = fmt::format("{} asks for {}={}, which its flavor does not offer, so its pods may never "
                                  "start; the known values are {}",
                                  subject.noun(), key, join(asked, " or "), listing(known, "and")),
           .fix = is_known ? "submit it to a queue that has such nodes" : value_fix(key, asked, known),
           .pointer = demand_pointer(subject, set, key)});
    }
  }
  return findings;
}

}  // namespace queuegate
