#include "routing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/checks.hpp"
#include "edits/device_stamps.hpp"
#include "edits/immutable_fields.hpp"
#include "fields/assignments.hpp"
#include "fields/conditions.hpp"
#include "flavors/choice.hpp"
#include "flavors/injection.hpp"
#include "queuegate/decide/record_of.hpp"
#include "queuegate/policy/model/routes.hpp"
#include "queuegate/workload/stamps.hpp"
#include "record_fields.hpp"
#include "requests/size_limits.hpp"

namespace queuegate {
namespace {

std::string reason_lines(const std::string& destination, const Findings& findings) {
  const FirstErrors errors(findings);
  std::string lines;
  for (const Finding& reason : errors.shown) {
    lines += fmt::format("\n{}: {}: {}", destination, name_of(reason.code),
                         reason.code == Code::no_route ? reason.message : printable(reason.message));
  }
  return errors.left_out == 0 ? lines
                              : fmt::format("{}\n{}: and {} more", lines, destination, errors.left_out);
}

// Offline, the user may not have been given.
bool needs_user(const Subject& subject, std::string_view name) {
  return subject.identity.user.empty() && name.find("${user}") != std::string_view::npos;
}

class Router {
 public:
  Router(const Routing& routing, Draft& draft)
      : routing_(routing), subject_(routing.subject), draft_(draft) {}

  Outcome run() {
    inherit_labels();
    const std::string name = first_queue_name(subject_, draft_.view());
    const auto queue = find_live(name);
    erase_device_stamps(subject_.kind, draft_.object());
    met_ = rules_met(subject_, draft_.view());
    if (subject_.stage == Stage::stored) {
      keep_immutable_edits(subject_.kind, draft_);
    }
    if (!queue) {
      return {.findings = {name.empty() ? queue_missing_finding(subject_, draft_.view())
                                        : queue_unknown_finding(subject_, name)}};
    }
    reach_ = flavors_in_reach(subject_.policy, *queue, subject_.variables());
    if (subject_.pod_group && subject_.parent && name != subject_.parent->queue) {
      return {.findings = {split_pod_group_finding(subject_)}};
    }
    const bool is_routed_already = has_settled_parent() && name == subject_.parent->queue;
    if (is_routed_already && !subject_.parent->routed_from.empty()) {
      path_.push_back(subject_.parent->routed_from);
    }
    Outcome outcome = enter(*queue, is_routed_already ? Findings() : check_route_only(subject_, *queue));
    outcome.first_queue = name;
    return outcome;
  }

 private:
  // A wrapper that is only checked still names the queue that it was submitted to, which may be a routing
  // queue.
  [[nodiscard]] bool has_settled_parent() const { return subject_.parent && subject_.parent->is_charged(); }

  // Limits and accounts count a child by its wrapper's labels.
  void inherit_labels() {
    if (subject_.parent && !subject_.pod_group) {
      for (const auto& [key, value] : subject_.parent->labels) {
        draft_.set(label_pointer("", key), value);
      }
    }
  }

  [[nodiscard]] std::optional<QueueRef> find_live(const std::string& name) const {
    auto queue = name.empty() ? std::nullopt : subject_.policy.find_queue(name, subject_.variables());
    return queue && (!queue->spec->draining || subject_.is_covered()) ? queue : std::nullopt;
  }

  Outcome enter(const QueueRef& queue, Findings findings) {
    if (!subject_.is_covered()) {
      append(findings, check_access(subject_, queue));
      append(findings, check_paused(subject_, queue));
    }
    append(findings, apply_defaults(subject_, queue, draft_));
    if (queue.spec->route_to.empty()) {
      return settle(queue, std::move(findings));
    }
    append(findings, check_router_requirements(subject_, queue, subject_.read(draft_.view())));
    if (has_error(findings)) {
      return {.findings = std::move(findings)};
    }
    path_.push_back(queue.name);
    Outcome outcome = try_destinations(queue);
    path_.pop_back();
    outcome.findings.insert(outcome.findings.begin(), findings.begin(), findings.end());
    return outcome;
  }

  // nullopt: the destination is not to be tried.
  std::optional<Outcome> try_destination(const std::string& name) {
    const auto next = find_live(name);
    if (!next) {
      return Outcome{
          .findings = {{.code = Code::queue_unknown,
                        .message = "it is not offered in namespace " + subject_.identity.ns.str()}}};
    }
    const bool chosen_elsewhere = routing_.earlier_choice != nullptr && next->spec->route_to.empty() &&
                                  name != routing_.earlier_choice->queue;
    if (contains(path_, name)) {
      return Outcome{
          .findings = {{.code = Code::no_route, .message = "the route has already passed through it"}}};
    }
    if (chosen_elsewhere || ++tried_ > most_destinations) {
      return std::nullopt;
    }
    return enter(*next, {});
  }

  Outcome try_destinations(const QueueRef& queue) {
    Finding no_route{.code = Code::no_route,
                     .message = printable(
                         fmt::format("no destination of queue {} takes {}:", queue.name, subject_.noun())),
                     .fix = "change it so that one of these queues takes it",
                     .pointer = label_pointer("", queue_label),
                     .source = queue.spec->source};
    bool temporary = false;
    std::optional<NearMiss> nearest;
    for (const std::string& destination : queue.spec->route_to) {
      if (needs_user(subject_, destination)) {
        no_route.message += fmt::format("\n{}: it is named after the user{}", destination,
                                        subject_.missing_flags(false, true));
        continue;
      }
      const std::string name = subject_.variables().expand(destination, Escaping::queue_name);
      const std::size_t edits_before = draft_.edits().size();
      std::optional<Outcome> outcome = try_destination(name);
      if (!outcome) {
        continue;
      }
      if (!has_error(outcome->findings)) {
        return std::move(*outcome);
      }
      draft_.roll_back(edits_before);
      erase_device_stamps(subject_.kind, draft_.object());
      for (const Finding& finding : outcome->findings) {
        no_route.missing_object = std::max(no_route.missing_object, finding.missing_object);
      }
      temporary = temporary || outcome->temporary;
      if (outcome->near_miss && (!nearest || outcome->near_miss->is_nearer_than(*nearest))) {
        nearest = outcome->near_miss;
      }
      no_route.message += reason_lines(printable(name), outcome->findings);
    }
    if (tried_ > most_destinations && path_.size() == 1) {
      no_route.message += fmt::format("\nonly the first {} destinations were tried", most_destinations);
    }
    if (nearest) {
      no_route.fix = nearest->fix;
    }
    return {.findings = {std::move(no_route)}, .temporary = temporary, .near_miss = std::move(nearest)};
  }

  void decide_on_hold(const QueueRef& queue, WorkloadRecord& record) const {
    const HoldMethod method = subject_.policy.hold_method_of(subject_.kind);
    const RecordPtr& owner = subject_.charged_owner;
    if (subject_.is_covered() || (owner && owner->is_released())) {
      const bool gets_gate = subject_.kind.is_pod() && owner && owner->held_since;
      record.state = gets_gate ? WorkloadState::suspended : WorkloadState::starting;
    } else if (method == HoldMethod::suspend && draft_.view().at(subject_.kind.suspend).is_true()) {
      record.state = WorkloadState::suspended;
    } else if (routing_.ledger != nullptr && method != HoldMethod::none &&
               has_line(subject_.policy, *queue.spec, record, routing_.arrival)) {
      record.state = WorkloadState::held;
      record.held_since = routing_.arrival;
      record.awaited =
          subject_.pod_group && !subject_.pod_group->has_fast_admission ? Awaited::members : Awaited::nothing;
    } else {
      record.state = WorkloadState::starting;
    }
  }

  // Returns the pod sets' demands as they were before the flavors.
  std::vector<NodeDemands> give_flavors(const QueueRef& queue, Workload& workload, WorkloadRecord& record,
                                        Findings& findings) {
    ChosenFlavors chosen =
        choose_flavors({.subject = subject_,
                        .queue = queue,
                        .workload = workload,
                        .record = record,
                        .reach = reach_,
                        .ledger = routing_.ledger,
                        .settled = routing_.earlier_choice == nullptr ? std::vector<Strings>()
                                                                      : routing_.earlier_choice->flavors});
    append(findings, std::move(chosen.findings));
    std::vector<NodeDemands> own_demands;
    for (std::size_t index = 0; index < workload.pod_sets.size(); ++index) {
      PodSet& set = workload.pod_sets[index];
      const std::size_t edits_before = draft_.edits().size();
      if (set.has_template) {
        inject_flavors(subject_.policy, chosen.names[index], set.spec_pointer(), draft_);
      }
      own_demands.push_back(set.demands);
      // A validation takes the demands from `earlier_choice->actual`, so only a mutation needs the new ones.
      if (draft_.edits().size() > edits_before && routing_.earlier_choice == nullptr) {
        set.demands = NodeDemands::read(draft_.view().at(set.spec_pointer()));
      }
      record.pods.edit()[index].flavors = std::move(chosen.names[index]);
    }
    return own_demands;
  }

  // The workload on each other flavor that it may be released on, if a budget could tell the difference.
  [[nodiscard]] std::vector<WorkloadRecord> moves_of(const WorkloadRecord& record, const Charges& charges,
                                                     const std::vector<NodeDemands>& own_demands) const {
    if (charges.bills.empty() || !may_change_flavor(subject_, record)) {
      return {};
    }
    WorkloadRecord held = record;
    held.pods.edit().front().own_demands = std::make_shared<const NodeDemands>(own_demands.front());
    return other_flavors(subject_.policy, held);
  }

  Outcome settle(const QueueRef& queue, Findings findings) {
    WorkloadRecord record = subject_.identity;
    record.queue = queue.name;
    record.routed_from = path_.empty() ? "" : path_.front();
    record.conditional_rules = conditional_rule_names(met_);
    std::vector<const Rule*> rules = rules_covering(met_, record);
    append(findings, apply_rules(subject_, rules, draft_));
    draft_.set(label_pointer("", queue_label), queue.name);

    Workload edited = subject_.read(draft_.view());
    read_size_and_labels(subject_, edited, record);
    decide_on_hold(queue, record);
    const std::vector<NodeDemands> own_demands = give_flavors(queue, edited, record, findings);
    write_device_stamps(subject_, record, edited, draft_.object());
    if (!draft_.fits_stamp()) {
      return {.findings = {too_many_edits(subject_)}};
    }
    const Workload& workload = routing_.earlier_choice == nullptr ? edited : routing_.earlier_choice->actual;
    read_size_and_labels(subject_, workload, record);

    Charges charges = charges_of(subject_.policy, record);
    const Assessment assessment = routing_.ledger == nullptr ? Assessment() : routing_.ledger->assess(record);
    const Case placed{.subject = subject_,
                      .queue = queue,
                      .workload = workload,
                      .own_demands = own_demands,
                      .rules = rules,
                      .record = record,
                      .charges = charges,
                      .assessment = assessment};
    append(findings, run_checks(placed));
    std::optional<NearMiss> near_miss = path_.empty() ? std::nullopt : near_miss_of(placed, findings);
    const bool temporary = is_temporary(findings, assessment, record);
    Costs costs = costs_of(subject_.policy, record, charges, moves_of(record, charges, own_demands));
    return {.findings = std::move(findings),
            .temporary = temporary,
            .record = std::move(record),
            .rules = std::move(rules),
            .charges = std::move(charges),
            .costs = std::move(costs),
            .near_miss = std::move(near_miss)};
  }

  const Routing& routing_;
  const Subject& subject_;
  Draft& draft_;

  std::vector<const Rule*> met_;
  std::vector<const Flavor*> reach_;
  Strings path_;
  int tried_ = 0;
};

}  // namespace

bool takes_queue_of(const WorkloadRecord& parent, std::string_view own_label) {
  return own_label.empty() || own_label == parent.queue || own_label == parent.routed_from;
}

std::string first_queue_name(const Subject& subject, JsonView object) {
  const Policy& policy = subject.policy;
  const std::string_view label = label_of(object, queue_label);
  if (subject.parent && !subject.parent->queue.empty() && takes_queue_of(*subject.parent, label)) {
    return subject.parent->queue;
  }
  if (!label.empty()) {
    return std::string(label);
  }
  if (policy.settings.default_queue.empty() && policy.kueue.on &&
      policy.kueue.find_local_queue(subject.identity.ns, "default") != nullptr) {
    return "default";
  }
  return needs_user(subject, policy.settings.default_queue)
             ? ""
             : subject.variables().expand(policy.settings.default_queue, Escaping::queue_name);
}

Outcome route(const Routing& routing, Draft& draft) { return Router(routing, draft).run(); }

bool is_temporary(const Findings& findings, const Assessment& assessment, const WorkloadRecord& record) {
  const auto is_lasting = [](const Finding& finding) {
    return finding.severity == Severity::error && !follows_from_usage(finding.code);
  };
  if (assessment.admits(record) || std::ranges::any_of(findings, is_lasting)) {
    return false;
  }
  Assessment lasting = assessment;
  std::erase_if(lasting.excesses, [](const Excess& excess) { return excess.temporary; });
  std::erase_if(lasting.shortfalls, [](const Shortfall& shortfall) { return shortfall.temporary; });
  return lasting.admits(record);
}

}  // namespace queuegate
