#include "flavors/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "flavors/kueue_quota.hpp"
#include "flavors/suitability.hpp"

namespace queuegate {
namespace {

// For each slot, an index into the slot's flavors.
using Combination = std::vector<std::size_t>;
// Only a custom kind with many pod sets has more combinations than this.
constexpr int most_combinations = 256;

// When a workload could start on a combination, from best to worst.
enum class Fit : std::uint8_t { now, after_kueue, after_limits, never };

// Chooses in two steps. First each slot drops the flavors that could never run its pod set. Then the
// combinations of the remaining flavors are tried in order of preference, and the first with the best Fit
// wins.
class Chooser {
 public:
  explicit Chooser(const FlavorRequest& request)
      : request_(request),
        subject_(request.subject),
        slots_(slots_of(request.subject, request.queue, request.workload)) {
    chosen_.names.resize(request.workload.pod_sets.size());
  }

  ChosenFlavors choose() && {
    std::ranges::for_each(slots_, [this](Slot& slot) { keep_suitable(slot); });
    if (has_error(chosen_.findings)) {
      return std::move(chosen_);
    }
    std::ranges::transform(slots_, std::back_inserter(injects_),
                           [this](const Slot& slot) { return injects(slot); });
    const Combination best = search();
    chosen_.names = names_of(best);
    report_kueue(best);
    warn_of_missing_labels(best);
    return std::move(chosen_);
  }

 private:
  [[nodiscard]] bool is_limited(const Flavor& flavor) const {
    const auto names_flavor = [&flavor](const std::vector<Limit>& limits) {
      return std::ranges::find(limits, flavor.name, &Limit::flavor) != limits.end();
    };
    return names_flavor(request_.queue.spec->limits) ||
           std::ranges::any_of(subject_.policy.rules, [&](const Rule& rule) {
             return names_flavor(rule.limits) && rule_covers(rule, request_.record);
           });
  }

  [[nodiscard]] bool is_priced_apart(const Flavor& flavor) const {
    const Policy& policy = subject_.policy;
    const auto prices_flavor = [&](const std::string& name) {
      const auto budget = policy.budgets.find(name);
      return budget != policy.budgets.end() &&
             policy.cost_models.at(budget->second.cost_model).flavor_prices.contains(flavor.name);
    };
    return prices_flavor(request_.queue.spec->budget) ||
           std::ranges::any_of(policy.rules, [&](const Rule& rule) {
             return prices_flavor(rule.budget) && rule_covers(rule, request_.record);
           });
  }

  [[nodiscard]] Objections objections_to(const Flavor& flavor, const Slot& slot) {
    const PodSet& set = request_.workload.pod_sets[slot.pod_set];
    Objections objections = node_objections(flavor, set.demands, set.most_on_node());
    // The real pods may ask for more than a wrapper says.
    std::erase_if(objections,
                  [&set](const Objection& objection) { return set.is_estimate && objection.is_too_small; });
    if (is_limited(flavor)) {
      WorkloadRecord& single_set = single_set_ ? *single_set_ : single_set_.emplace(request_.record);
      single_set.pods = {request_.record.pods[slot.pod_set]};
      single_set.pods.edit().front().flavors = {flavor.name};
      std::ranges::move(limit_objections(subject_.policy, flavor, single_set),
                        std::back_inserter(objections));
    }
    KueueDemand demand(subject_, request_.queue);
    demand.add(request_.workload, slot, flavor);
    std::ranges::move(demand.shortages(Horizon::ever), std::back_inserter(objections));
    return objections;
  }

  void keep_suitable(Slot& slot) {
    const PodSet& set = request_.workload.pod_sets[slot.pod_set];
    if (slot.pod_set < request_.settled.size()) {
      const auto is_settled = [&](const Flavor* flavor) {
        return contains(request_.settled[slot.pod_set], flavor->name);
      };
      if (const auto found = std::ranges::find_if(slot.flavors, is_settled); found != slot.flavors.end()) {
        slot.flavors = std::vector<const Flavor*>(1, *found);
      }
    }
    std::vector<Objections> objections;
    std::vector<const Flavor*> suitable;
    std::vector<const Flavor*> only_lacking_a_label;
    for (const Flavor* flavor : slot.flavors) {
      Objections& own = objections.emplace_back(objections_to(*flavor, slot));
      const Objections missing_labels = missing_label_reasons(*flavor, set.demands, request_.reach);
      if (own.empty()) {
        (missing_labels.empty() ? suitable : only_lacking_a_label).push_back(flavor);
      }
      own.insert(own.end(), missing_labels.begin(), missing_labels.end());
    }
    // Kueue does run a Job on a flavor that lacks a label of the Job's selector. So a missing label does not
    // refuse a Job that was submitted to this queue. A routed Job still moves on to a destination that has
    // the label.
    if (suitable.empty() && slot.group != nullptr &&
        (request_.record.routed_from.empty() || !is_offered_only_elsewhere(slot))) {
      suitable = std::move(only_lacking_a_label);
    }
    if (suitable.empty()) {
      chosen_.findings.push_back(no_flavor_finding(subject_, request_.queue, set, slot, objections));
    }
    slot.flavors = std::move(suitable);
  }

  [[nodiscard]] bool is_offered_only_elsewhere(const Slot& slot) const {
    const NodeDemands& demands = request_.workload.pod_sets[slot.pod_set].demands;
    return std::ranges::none_of(flavors_in_reach(subject_.policy, request_.queue, subject_.variables()),
                                [&](const Flavor* flavor) {
                                  return missing_label_reasons(*flavor, demands, request_.reach).empty();
                                });
  }

  [[nodiscard]] bool injects(const Slot& slot) const {
    if (!request_.workload.pod_sets[slot.pod_set].has_template) {
      return false;
    }
    const FlavorChoice usual = slot.group == nullptr ? FlavorChoice::first : FlavorChoice::any;
    return request_.queue.spec->flavor_choice.value_or(usual) == FlavorChoice::first ||
           slot.flavors.size() == 1 || std::ranges::any_of(slot.flavors, [this](const Flavor* flavor) {
             return flavor->exclusive || is_limited(*flavor) || is_priced_apart(*flavor);
           });
  }

  [[nodiscard]] std::vector<Strings> names_of(const Combination& combination) const {
    std::vector<Strings> names(chosen_.names.size());
    for (std::size_t index = 0; index < slots_.size(); ++index) {
      if (injects_[index]) {
        names[slots_[index].pod_set].push_back(slots_[index].flavors[combination[index]]->name);
      }
    }
    return names;
  }

  [[nodiscard]] KueueDemand kueue_demand_of(const Combination& combination) const {
    KueueDemand demand(subject_, request_.queue);
    for (std::size_t index = 0; index < slots_.size(); ++index) {
      demand.add(request_.workload, slots_[index], *slots_[index].flavors[combination[index]]);
    }
    return demand;
  }

  [[nodiscard]] Fit fit_of(const Combination& combination) const {
    WorkloadRecord record = request_.record;
    std::vector<Strings> names = names_of(combination);
    for (std::size_t index = 0; index < names.size(); ++index) {
      record.pods.edit()[index].flavors = std::move(names[index]);
    }
    const KueueDemand demand = kueue_demand_of(combination);
    bool never = !demand.shortages(Horizon::ever).empty();
    std::set<const Flavor*> tested;
    for (std::size_t index = 0; !never && index < slots_.size() && slots_.size() > 1; ++index) {
      const Flavor* flavor = slots_[index].flavors[combination[index]];
      never = tested.insert(flavor).second && !limit_objections(subject_.policy, *flavor, record).empty();
    }
    if (never || request_.ledger == nullptr) {
      return never ? Fit::never : Fit::now;
    }
    const auto on_flavor = [](const Excess& excess) {
      return excess.charge.enforced() && !excess.charge.limit->flavor.empty();
    };
    const Assessment assessment = request_.ledger->assess(record);
    if (std::ranges::any_of(assessment.excesses, on_flavor)) {
      return Fit::after_limits;
    }
    return demand.shortages(Horizon::now).empty() ? Fit::now : Fit::after_kueue;
  }

  // Steps to the next combination, the last slot first. Returns false after the last combination.
  [[nodiscard]] bool advance(Combination& combination) const {
    for (std::size_t index = slots_.size(); index-- > 0;) {
      if (++combination[index] < slots_[index].flavors.size()) {
        return true;
      }
      combination[index] = 0;
    }
    return false;
  }

  Combination search() {
    Combination combination(slots_.size());
    Combination best = combination;
    if (std::ranges::all_of(slots_, [](const Slot& slot) { return slot.flavors.size() == 1; })) {
      return best;
    }
    Fit best_fit = fit_of(best);
    for (int tried = 1; best_fit != Fit::now && advance(combination); ++tried) {
      if (tried == most_combinations) {
        tried_all_ = false;
        break;
      }
      if (const Fit fit = fit_of(combination); fit < best_fit) {
        best = combination;
        best_fit = fit;
      }
    }
    return best;
  }

  void report_kueue(const Combination& best) {
    const KueueDemand demand = kueue_demand_of(best);
    const auto report = [&](const Objections& objections, Finding finding) {
      finding.message += reasons_of(objections);
      finding.pointer = size_pointer(subject_, request_.workload);
      finding.source = objections.front().source;
      chosen_.findings.push_back(std::move(finding));
    };
    if (const Objections never = demand.shortages(Horizon::ever); !never.empty() && tried_all_) {
      report(never, {.code = Code::never_fits,
                     .message = fmt::format("the pods of {} are too many together: ", subject_.noun()),
                     .fix = "ask for fewer or smaller pods"});
    } else if (const Objections now =
                   request_.ledger == nullptr ? Objections() : demand.shortages(Horizon::now);
               !now.empty()) {
      report(now, {.code = Code::queued,
                   .severity = Severity::warning,
                   .message = fmt::format("Kueue will queue {}: ", subject_.noun())});
    }
  }

  void warn_of_missing_labels(const Combination& best) {
    const std::vector<PodSet>& sets = request_.workload.pod_sets;
    std::vector<std::vector<const Flavor*>> possible(sets.size());
    for (std::size_t index = 0; index < slots_.size(); ++index) {
      for (std::size_t choice = 0; choice < slots_[index].flavors.size(); ++choice) {
        if (!injects_[index] || choice == best[index]) {
          possible[slots_[index].pod_set].push_back(slots_[index].flavors[choice]);
        }
      }
    }
    for (std::size_t index = 0; index < sets.size(); ++index) {
      append(chosen_.findings, missing_label_warnings(subject_, sets[index], possible[index]));
    }
  }

  const FlavorRequest& request_;
  const Subject& subject_;
  std::vector<Slot> slots_;
  // For each slot, whether its flavor is injected. If not, Kueue or the scheduler chooses.
  std::vector<bool> injects_;
  // A copy of the record with a single pod set, which objections_to() reuses.
  std::optional<WorkloadRecord> single_set_;
  bool tried_all_ = true;
  ChosenFlavors chosen_;
};

}  // namespace

ChosenFlavors choose_flavors(const FlavorRequest& request) { return Chooser(request).choose(); }

}  // namespace queuegate
