#include "queuegate/ledger/quota/charges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <ranges>
#include <span>

#include "queuegate/base/text/concat.hpp"
#include "queuegate/ledger/line/reservations.hpp"
#include "queuegate/policy/model/namespace_rules.hpp"
#include "quota/delegation.hpp"

namespace queuegate {
namespace {

bool pattern_covers(const std::string& pattern, std::string_view text, const WorkloadRecord& record,
                    Escaping usage = Escaping::text) {
  return has_variable(pattern)
             ? glob_matches(Variables{.ns = record.ns, .user = record.user}.expand(pattern, usage), text)
             : glob_matches(pattern, text);
}

// Workloads without a limit's label share one account, so that leaving the label off gains nothing.
std::span<const std::string> subjects_of(const Limit& limit, const WorkloadRecord& record) {
  static const std::string everybody;
  switch (limit.per) {
    case Per::ns: return {&record.ns.str(), 1};
    case Per::user: return {&record.user.str(), 1};
    case Per::group: return record.groups;
    case Per::label:
      for (const auto& [key, value] : record.labels) {
        if (key == limit.label) {
          return {&value, 1};
        }
      }
      break;
    case Per::queue: break;
  }
  return {&everybody, 1};
}

Resources max_for(const Limit& limit, const std::vector<Limit>& siblings, const std::string& subject,
                  const WorkloadRecord& record) {
  Resources max = limit.max;
  for (const Limit& named : siblings) {
    const bool replaces = limit.name.empty() && !named.name.empty() && named.per == limit.per &&
                          named.label == limit.label && named.flavor == limit.flavor &&
                          named.when_exceeded == limit.when_exceeded &&
                          pattern_covers(named.name, subject, record);
    if (replaces) {
      std::ranges::for_each(named.max, [&max](const Resources::Entry& entry) { max.erase(entry.name); });
    }
  }
  return max;
}

// What the pods have of each resource that a limit names.
Resources limited_part(const PodSetRecord& pods, const Resources& max) {
  Resources part;
  for (const auto& [name, most] : max) {
    const Quantity each = name == pods_resource ? Quantity::whole(1) : pods.per_pod.get(name);
    const Quantity shared = pods.count > 0 ? pods.shared.get(name) : Quantity();
    part.set(name, each.times(pods.count) + shared);
  }
  return part;
}

// A child counts under the rules that it has inherited, even if those are no longer for its namespace.
std::vector<const Rule*> rules_that_may_count(const Policy& policy, const WorkloadRecord& record) {
  std::vector<const Rule*> rules;
  for (const std::size_t place : policy.rule_index.may_count({.ns = record.ns,
                                                              .user = record.user,
                                                              .queue = record.queue,
                                                              .routed_from = record.routed_from,
                                                              .groups = record.groups})) {
    rules.push_back(&policy.rules[place]);
  }
  for (const std::string& name : record.conditional_rules) {
    if (const Rule* rule = policy.find_rule(name); rule != nullptr && std::ranges::count(rules, rule) == 0) {
      rules.push_back(rule);
    }
  }
  return rules;
}

class ChargeList {
 public:
  ChargeList(const Policy& policy, const WorkloadRecord& record, Charges& charges)
      : policy_(policy), record_(record), charges_(charges) {}

  [[nodiscard]] const std::vector<DelegatedLimit>& delegated() const { return delegated_; }

  // `rule` is null for the queue's own limits.
  void add(const std::vector<Limit>& limits, const Rule* rule) {
    for (const Limit& limit : limits) {
      for (const std::string& subject : subjects_of(limit, record_)) {
        if (!limit.name.empty() && !pattern_covers(limit.name, subject, record_)) {
          continue;
        }
        Resources max = max_for(limit, limits, subject, record_);
        if (limit.is_delegated && (rule == nullptr || rule->mode == Mode::enforce)) {
          delegated_.push_back({.limit = &limit, .subject = subject, .max = max});
        }
        if (Resources amount = amount_of(max, limit.flavor); !amount.empty()) {
          charges_.limits.push_back({.account = account_of(rule, &limit - limits.data(), subject),
                                     .limit = &limit,
                                     .rule = rule,
                                     .queue = rule == nullptr ? record_.queue.str() : "",
                                     .subject = subject,
                                     .max = std::move(max),
                                     .amount = std::move(amount)});
        }
      }
    }
  }

 private:
  [[nodiscard]] Strings flavors(const PodSetRecord& group) const {
    return charges_.queue ? flavors_of(policy_, *charges_.queue, group) : group.flavors;
  }

  [[nodiscard]] std::string account_of(const Rule* rule, std::ptrdiff_t limit,
                                       const std::string& subject) const {
    return rule == nullptr ? concat({"queue/", std::to_string(charges_.queue->spec->id), "/", record_.queue,
                                     "/", std::to_string(limit), "/", subject})
                           : concat({rule->ns.empty() ? "rule/" : "namespace-rule/", rule->name, "/",
                                     std::to_string(limit), "/", subject});
  }

  // Empty if none of the workload's pods is on the flavor.
  [[nodiscard]] Resources amount_of(const Resources& max, const std::string& flavor) const {
    Resources amount = peak_of<PodSetRecord>(record_.pods, [&](const PodSetRecord& group) {
      return flavor.empty() || contains(flavors(group), flavor) ? limited_part(group, max) : Resources();
    });
    for (const auto& [name, job_wide] : record_.request().resources) {
      if (max.has(name) && (flavor.empty() || !amount.empty())) {
        amount.set(name, amount.get(name) + job_wide);
      }
    }
    // A wrapper whose size is not known yet is one job all the same.
    if (max.has(jobs_resource) && (flavor.empty() || !amount.empty())) {
      amount.set(jobs_resource, Quantity::whole(1));
    }
    return amount;
  }

  const Policy& policy_;
  const WorkloadRecord& record_;
  Charges& charges_;
  std::vector<DelegatedLimit> delegated_;
};

// Of the candidates, the flavor with the most labels that the pods' nodeSelector has.
const Flavor* flavor_by_labels(const Policy& policy, const Strings& candidates, const PodSetRecord& pods,
                               const std::function<bool(const Flavor&)>& is_possible) {
  const Flavor* best = nullptr;
  for (const std::string& name : candidates) {
    const Flavor* flavor = policy.find_flavor(name);
    if (flavor != nullptr && std::ranges::includes(pods.demands->selector, flavor->node_labels) &&
        (best == nullptr || flavor->node_labels.size() > best->node_labels.size()) && is_possible(*flavor)) {
      best = flavor;
    }
  }
  return best;
}

// The flavor that a stamped flavor has been renamed to, if there is one. A flavor with no labels matches any
// nodeSelector, so it is taken only for pods that could have been given it.
const Flavor* renamed_flavor(const Policy& policy, const QueueRef& queue, const PodSetRecord& pods) {
  Strings candidates = queue.spec->flavors;
  if (candidates.empty()) {
    std::ranges::copy(std::views::keys(policy.flavors), std::back_inserter(candidates));
  }
  return flavor_by_labels(policy, candidates, pods, [&](const Flavor& flavor) {
    const auto is_flavor_label = [&](const auto& label) {
      return policy.flavor_label_values.contains(label.first);
    };
    const auto is_too_large = [&](const Resources::Entry& most) {
      return pods.per_pod.get(most.name) > most.amount;
    };
    return !flavor.node_labels.empty() || (std::ranges::none_of(pods.demands->selector, is_flavor_label) &&
                                           std::ranges::none_of(flavor.max_per_pod, is_too_large));
  });
}

std::string subject_of(const Policy& policy, const Budget& budget, const WorkloadRecord& record) {
  if (budget.per == Per::group) {
    return policy.settings.accounting.group_of(record.groups);
  }
  return subjects_of({.per = budget.per, .label = budget.label}, record).front();
}

// A budget that the queue and a rule both name pays once.
void add_bill(const Policy& policy, const std::string& name, Mode mode, const WorkloadRecord& record,
              Charges& charges) {
  const auto found = name.empty() ? policy.budgets.end() : policy.budgets.find(name);
  if (found == policy.budgets.end()) {
    return;
  }
  const Budget& budget = found->second;
  if (const auto known = std::ranges::find(charges.bills, &budget, &Bill::budget);
      known != charges.bills.end()) {
    known->enforced = known->enforced || mode == Mode::enforce;
    return;
  }
  charges.bills.push_back(
      {.budget = &budget,
       .subject = subject_of(policy, budget, record),
       .rate = rate_of(policy, policy.cost_models.at(budget.cost_model), charges.queue, record),
       .enforced = mode == Mode::enforce});
}

}  // namespace

std::string Charge::scope() const {
  std::string who;
  switch (limit->per) {
    case Per::queue: break;
    case Per::ns: who = "namespace " + subject; break;
    case Per::user: who = subject.empty() ? "an unnamed user" : "user " + subject; break;
    case Per::group: who = "group " + subject; break;
    case Per::label:
      who = subject.empty() ? "work without the label " + limit->label
                            : fmt::format("label {}={}", limit->label, subject);
      break;
  }
  const std::string_view joint = rule == nullptr ? " in " : " under ";
  return concat({who, who.empty() ? "" : joint, rule == nullptr ? "queue " : "rule ",
                 rule == nullptr ? queue : rule->name, limit->flavor.empty() ? "" : " on flavor ",
                 limit->flavor});
}

std::string Bill::scope() const {
  if (subject.empty()) {
    return "budget " + budget->name;
  }
  if (budget->per == Per::label || !budget->accounts.empty()) {
    return fmt::format("account {} of budget {}", subject, budget->name);
  }
  const std::string_view other = budget->per == Per::group ? "group" : "namespace";
  return fmt::format("budget {} of {} {}", budget->name, budget->per == Per::user ? "user" : other, subject);
}

std::string end_text(const Budget& budget, Time end, Time now) {
  const Date next_day = budget.zone.date_of(end);
  return fmt::format("{} {}", end <= now ? "ended" : "ends",
                     budget.zone.at(next_day) == end ? "on " + format_date(next_day - std::chrono::days{1})
                                                     : "at " + budget.zone.format(end));
}

std::string closed_text(const Bill& bill, const BudgetPeriod& period, Time now) {
  const Budget& budget = *bill.budget;
  if (!budget.has_account(bill.subject)) {
    return fmt::format("budget {} has no account \"{}\"", budget.name, bill.subject);
  }
  const std::string who = budget.accounts.empty() ? "budget " + budget.name : bill.scope();
  if (period.state == PeriodState::before_start) {
    return fmt::format("{} starts only at {}", who, budget.zone.format(bill.start()));
  }
  const Time end = bill.end().value_or(now);
  return fmt::format("{} {}{}", who, end_text(budget, end, now),
                     end <= now ? "" : ", before the wall time would be over");
}

const Bill* Charges::find_bill(const Bill& same_account) const {
  const auto found = std::ranges::find_if(bills, [&same_account](const Bill& bill) {
    return bill.budget == same_account.budget && bill.subject == same_account.subject;
  });
  return found == bills.end() ? nullptr : &*found;
}

bool Charges::has_enforced_limit() const { return std::ranges::any_of(limits, &Charge::enforced); }

bool Charges::are_enforced() const {
  return has_enforced_limit() ||
         std::ranges::any_of(bills, [](const Bill& bill) { return bill.enforced && bill.rate != Rate(); });
}

bool has_line(const Policy& policy, const Queue& queue, const WorkloadRecord& record, Time now) {
  return queue_has_line(policy, queue) || record.request().may_wait(now) ||
         meets_reservation(policy, record, now) ||
         std::ranges::any_of(rules_that_may_count(policy, record), [&](const Rule* rule) {
           return rule_has_line(*rule) && rule_counts(*rule, record);
         });
}

Charges charges_of(const Policy& policy, const WorkloadRecord& record) {
  Charges charges{.queue = policy.find_queue(record.queue, {.ns = record.ns, .user = record.user})};
  if (!record.is_charged() || record.is_deactivated) {
    return charges;
  }
  ChargeList list(policy, record, charges);
  if (charges.queue) {
    const Queue& queue = *charges.queue->spec;
    list.add(queue.limits, nullptr);
    add_bill(policy, queue.budget, Mode::enforce, record, charges);
  }
  const auto bills_of_queue = std::ssize(charges.bills);
  // A pending charge is not read again after a change of policy, and a Rule that it names may have been
  // renamed.
  for (const Rule* each : rules_that_may_count(policy, record)) {
    const Rule& rule = *each;
    if (rule.has_accounts() &&
        (rule_counts(rule, record) ||
         (may_be_renamed_from(rule, record.conditional_rules, policy) && rule_covers(rule, record)))) {
      list.add(rule.limits, &rule);
      add_bill(policy, rule.budget, rule.mode, record, charges);
    }
  }
  apply_delegation(list.delegated(), charges.limits);
  std::ranges::sort(charges.bills.begin() + bills_of_queue, charges.bills.end(), {},
                    [](const Bill& bill) { return std::string_view(bill.budget->name); });
  return charges;
}

Strings flavors_of(const Policy& policy, const QueueRef& queue, const PodSetRecord& pods) {
  Strings names = pods.flavors;
  if (names.empty()) {
    if (const Flavor* flavor =
            flavor_by_labels(policy, queue.spec->flavors, pods, [](const Flavor&) { return true; })) {
      names.push_back(flavor->name);
    }
  }
  for (std::string& name : names) {
    // A draining queue may still name a flavor that has left the policy.
    if (!name.empty() && !contains(queue.spec->flavors, name) && policy.find_flavor(name) == nullptr) {
      const Flavor* renamed = renamed_flavor(policy, queue, pods);
      name = renamed == nullptr ? name : renamed->name;
    }
  }
  return names;
}

Rate rate_of(const Policy& policy, const CostModel& model, const std::optional<QueueRef>& queue,
             const WorkloadRecord& record) {
  const Rate of_pods = peak_of<PodSetRecord>(record.pods, [&](const PodSetRecord& pods) {
    return rate_of(model, pods.total(), queue ? flavors_of(policy, *queue, pods) : pods.flavors);
  });
  return of_pods + rate_of(model, record.request().resources, {});
}

Rate rate_of(const CostModel& model, const Resources& total, const Strings& flavors) {
  Rate sum;
  for (const auto& [resource, amount] : total) {
    const Prices* prices = &model.prices;
    for (const std::string& flavor : flavors) {
      if (const auto own = model.flavor_prices.find(flavor);
          own != model.flavor_prices.end() && own->second.contains(resource)) {
        prices = &own->second;
      }
    }
    if (const auto price = prices->find(resource); price != prices->end()) {
      sum = sum + price->second.for_amount(resource, amount);
    }
  }
  return sum;
}

bool rule_counts(const Rule& rule, const WorkloadRecord& record) {
  if (record.inherits_rules && contains(record.conditional_rules, rule.name)) {
    return true;
  }
  return rule_covers(rule, record) && (rule.when.empty() || contains(record.conditional_rules, rule.name));
}

bool match_covers(const Match& match, const WorkloadRecord& record) {
  const auto lists = [&record](const Strings& patterns, std::string_view text,
                               Escaping usage = Escaping::text) {
    return std::ranges::any_of(
        patterns, [&](const std::string& pattern) { return pattern_covers(pattern, text, record, usage); });
  };
  const auto allows = [&](const Strings& patterns, std::string_view text) {
    return patterns.empty() || lists(patterns, text);
  };
  const auto lists_queue = [&](const std::string& queue) {
    return !queue.empty() && lists(match.queues, queue, Escaping::queue_name);
  };
  const auto lists_group = [&](const std::string& group) { return lists(match.groups, group); };
  return allows(match.namespaces, record.ns) && allows(match.kinds, record.submitted_kind) &&
         allows(match.users, record.user) &&
         (match.queues.empty() || lists_queue(record.queue) || lists_queue(record.routed_from)) &&
         (match.groups.empty() || std::ranges::any_of(record.groups, lists_group)) &&
         (!match.until || record.created < *match.until);
}

bool rule_covers(const Rule& rule, const WorkloadRecord& record) {
  return match_covers(rule.match, record) &&
         std::ranges::none_of(rule.except,
                              [&record](const Match& exception) { return match_covers(exception, record); });
}

}  // namespace queuegate
