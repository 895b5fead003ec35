#include "flavors/injection.hpp"

#include <algorithm>

#include "queuegate/base/json/pointer.hpp"

namespace queuegate {

std::vector<LabelRequirement> exclusions_for(const Policy& policy, const Strings& flavors) {
  std::vector<LabelRequirement> exclusions;
  for (const std::string& name : policy.exclusive_flavors) {
    if (contains(flavors, name)) {
      continue;
    }
    const auto& [key, value] = *policy.find_flavor(name)->node_labels.begin();
    auto same_key = std::ranges::find(exclusions, key, &LabelRequirement::key);
    if (same_key == exclusions.end()) {
      same_key = exclusions.insert(same_key, {.key = key, .op = "NotIn"});
    }
    add_once(same_key->values, value);
  }
  return exclusions;
}

void require_in_each_term(const std::vector<LabelRequirement>& requirements, std::string_view list,
                          const std::string& spec_pointer, Draft& draft) {
  if (requirements.empty()) {
    return;
  }
  const std::string terms = spec_pointer + std::string(node_terms_pointer);
  if (draft.view().at(terms).size() == 0) {
    Value items = Value::array();
    std::ranges::for_each(
        requirements, [&items](const LabelRequirement& requirement) { items.push(requirement.to_json()); });
    draft.set(terms, Value::array({Value::object({{list, std::move(items)}})}), Editor::flavor);
    return;
  }
  for (const std::string& term : expand_pointer(draft.view(), terms + "/*")) {
    // An empty term matches no node. With an exclusion added, the term would match most nodes.
    const bool is_empty =
        draft.view().at(term)["matchExpressions"].size() + draft.view().at(term)["matchFields"].size() == 0;
    for (std::size_t index = 0; !is_empty && index < requirements.size(); ++index) {
      draft.append(child_pointer(term, list), requirements[index].to_json(), Editor::flavor);
    }
  }
}

NodeDemands with_flavor(const Policy& policy, const Flavor& flavor, NodeDemands demands) {
  demands.selector.insert(flavor.node_labels.begin(), flavor.node_labels.end());
  for (const Toleration& toleration : flavor.tolerations) {
    if (std::ranges::find(demands.tolerations, toleration) == demands.tolerations.end()) {
      demands.tolerations.push_back(toleration);
    }
  }
  const std::vector<LabelRequirement> exclusions = exclusions_for(policy, {flavor.name});
  for (NodeTerm& term : demands.terms) {
    if (term != NodeTerm()) {
      term.expressions.insert(term.expressions.end(), exclusions.begin(), exclusions.end());
    }
  }
  if (demands.terms.empty() && !exclusions.empty()) {
    demands.terms.push_back({.expressions = exclusions});
  }
  return demands;
}

void inject_flavors(const Policy& policy, const Strings& flavors, const std::string& spec_pointer,
                    Draft& draft) {
  const std::string selector = spec_pointer + "/nodeSelector";
  for (const std::string& name : flavors) {
    const Flavor* flavor = policy.find_flavor(name);
    if (flavor == nullptr) {
      continue;
    }
    for (const auto& [key, value] : flavor->node_labels) {
      draft.set(child_pointer(selector, key), value, Editor::flavor);
    }
    // Kueue ends a prebuilt Workload whose tolerations differ from the Job's, and adds its flavor's itself.
    if (policy.kueue.on && is_prebuilt(draft.view())) {
      continue;
    }
    for (const Toleration& toleration : flavor->tolerations) {
      draft.append(spec_pointer + "/tolerations", toleration.to_json(), Editor::flavor);
    }
  }
  require_in_each_term(exclusions_for(policy, flavors), "matchExpressions", spec_pointer, draft);
}

}  // namespace queuegate
