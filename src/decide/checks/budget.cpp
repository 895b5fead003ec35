// A workload must have an account in each of its budgets, and its worst case must fit in what is left of
// every window of each.
#include <fmt/format.h>

#include <algorithm>

#include "checks/checks.hpp"
#include "queuegate/base/json/pointer.hpp"
#include "queuegate/workload/stamps.hpp"
#include "trust.hpp"

namespace queuegate {
namespace {

Severity severity_of(const Bill& bill) { return bill.enforced ? Severity::error : Severity::warning; }

Position source_of(const Bill& bill) {
  const ListedAccount* account = bill.budget->find_account(bill.subject);
  return account == nullptr ? bill.budget->source : account->source;
}

bool resets_before_end(const Shortfall& shortfall) {
  const std::optional<Time> reset = shortfall.period.until;
  return reset && *reset < shortfall.bill.end().value_or(Time::max());
}

// Waiting cannot help if a whole empty period is too small, or the window never resets.
bool is_hopeless(const Shortfall& shortfall, const WorkloadRecord& record) {
  const BudgetPeriod& period = shortfall.period;
  if (period.is_closed()) {
    return period.state == PeriodState::after_end;
  }
  if (!period.window.duration || !resets_before_end(shortfall)) {
    return period.spent + shortfall.cost > period.amount;
  }
  const Seconds longest_part = std::min(record.wall_time.value_or(longest_span), *period.window.duration);
  return shortfall.bill.rate.over(longest_part) > std::max(period.amount, period.window.amount);
}

std::string period_text(const Shortfall& shortfall) {
  const Budget& budget = *shortfall.bill.budget;
  const BudgetPeriod& period = shortfall.period;
  const std::optional<Time> end = shortfall.bill.end();
  if (period.until && resets_before_end(shortfall)) {
    return fmt::format("in the {} that resets at {}",
                       period.window.name() + (period.window.type == WindowType::month ? "" : " window"),
                       budget.zone.format(*period.until));
  }
  return "and " + (end ? end_text(budget, *end, shortfall.time) : "never resets");
}

std::string promised_text(const BudgetPeriod& period) {
  return period.has_endless_promise && period.left() <= Money()
             ? "the rest promised to unfinished work that has no wall time"
             : period.promised.brief() + " promised to unfinished work";
}

std::string shortfall_text(const Shortfall& shortfall) {
  const BudgetPeriod& period = shortfall.period;
  if (period.is_closed()) {
    return closed_text(shortfall.bill, period, shortfall.time);
  }
  const Budget& budget = *shortfall.bill.budget;
  const bool is_after_reset = period.state == PeriodState::next && period.from != shortfall.bill.start();
  return fmt::format("it may cost {}{}, but {} has {} of {} left {} ({} spent, {})",
                     budget.show(shortfall.cost, Rounding::up), is_after_reset ? " after the next reset" : "",
                     shortfall.bill.scope(), std::max(period.left(), Money()).brief(Rounding::down),
                     budget.show(period.amount), period_text(shortfall), period.spent.brief(),
                     promised_text(period));
}

std::string shortfall_fix(const Shortfall& shortfall, bool hopeless) {
  const Bill& bill = shortfall.bill;
  const std::string other = bill.budget->per == Per::label ? "use another account" : "use another queue";
  if (shortfall.period.state == PeriodState::before_start) {
    return "submit it again then, or " + other;
  }
  if (shortfall.period.state == PeriodState::after_end) {
    const auto left = std::chrono::floor<std::chrono::minutes>(shortfall.period.from - shortfall.time);
    return left > Seconds{0}
               ? fmt::format("ask for a wall time under {}, or {}", format_duration(left), other)
               : other + ", or ask an administrator to extend this one";
  }
  return std::string("ask for a shorter wall time or fewer resources") +
         (hopeless ? "" : ", or submit again when more is left");
}

Finding shortfall_finding(const Shortfall& shortfall, const WorkloadRecord& record) {
  const Bill& bill = shortfall.bill;
  const std::string numbers = shortfall_text(shortfall);
  const bool hopeless = is_hopeless(shortfall, record);
  if (bill.enforced && bill.budget->when_exceeded == WhenExceeded::wait && !record.is_released() &&
      !hopeless) {
    return {.code = Code::held,
            .severity = Severity::warning,
            .message = "it waits for its budget: " + numbers,
            .source = source_of(bill)};
  }
  return {.code = Code::over_budget,
          .severity = severity_of(bill),
          .message = numbers,
          .fix = shortfall_fix(shortfall, hopeless),
          .source = source_of(bill)};
}

Finding endless_finding(const Case& placed, const Bill& bill) {
  const Subject& subject = placed.subject;
  std::string fix = "use a queue that has no budget";
  if (subject.is_service()) {
    fix += ", or ask an administrator to set serviceWallTime on queue " + placed.queue.name;
  } else if (!subject.kind.wall_time.empty()) {
    fix = "set " + dotted(subject.submitted_pointer(subject.kind.wall_time));
  } else if (subject.is_under_kueue()) {
    fix = fmt::format("set the label {}", max_exec_time_label);
  }
  return {.code = Code::over_budget,
          .severity = severity_of(bill),
          .message = fmt::format("{} has no wall time, so there is no end to what it could take from {}",
                                 subject.noun(), bill.scope()),
          .fix = std::move(fix),
          .pointer = subject.submitted_pointer(subject.kind.wall_time),
          .source = bill.budget->source};
}

bool may_use(const ListedAccount& account, const WorkloadRecord& record) {
  return !account.members ||
         in_audience(*account.members, {.ns = record.ns, .user = record.user}, record.groups);
}

std::string no_account_fix(const Case& placed, const Budget& budget) {
  Strings usable;
  for (const auto& [name, account] : budget.accounts) {
    if (budget.per == Per::label && may_use(account, placed.record) &&
        placed.record.created < account.end.value_or(Time::max())) {
      usable.push_back(name);
    }
  }
  return usable.empty() ? "ask an administrator for an account" + placed.subject.missing_flags(true, true)
                        : fmt::format("set the label {} to {}", budget.label, listing(usable, "or"));
}

std::string no_account_text(const Case& placed, const Bill& bill) {
  const Budget& budget = *bill.budget;
  const WorkloadRecord& record = placed.record;
  const std::string user = record.user.empty() ? "an unnamed user" : "user " + record.user.str();
  if (budget.has_account(bill.subject)) {
    return fmt::format("{} may not use {} in namespace {}", user, bill.scope(), record.ns);
  }
  if (!bill.subject.empty()) {
    return fmt::format("budget {} has no account \"{}\"", budget.name, bill.subject);
  }
  return budget.per == Per::label ? fmt::format("{} needs the label {}, to name its account in budget {}",
                                                placed.subject.noun(), budget.label, budget.name)
                                  : fmt::format("{} has no account in budget {}", user, budget.name);
}

// Says why the budget cannot take the workload, however much is left.
std::optional<Finding> objection_of(const Case& placed, const Bill& bill) {
  const Budget& budget = *bill.budget;
  const ListedAccount* account = budget.find_account(bill.subject);
  if (!budget.accounts.empty() && (account == nullptr || !may_use(*account, placed.record))) {
    return Finding{.code = Code::over_budget,
                   .severity = severity_of(bill),
                   .message = no_account_text(placed, bill),
                   .fix = no_account_fix(placed, budget),
                   .pointer = budget.label.empty() ? "" : label_pointer("", budget.label),
                   .source = source_of(bill)};
  }
  // What costs nothing by the hour needs no end.
  if (!placed.record.wall_time && !placed.subject.has_wall_time_elsewhere() && bill.rate != Rate()) {
    return endless_finding(placed, bill);
  }
  return std::nullopt;
}

}  // namespace

Findings shortfall_findings(const Assessment& assessment, const WorkloadRecord& record) {
  if (!assessment.unknown_spend.empty()) {
    return {{.code = Code::over_budget,
             .message = "what is left of the budget is not known: " + assessment.unknown_spend,
             .fix = "ask an administrator to repair or delete that checkpoint"}};
  }
  Findings findings;
  for (const Shortfall& shortfall : assessment.shortfalls) {
    // What is left of an account that has ended is beside the point.
    if (!shortfall.period.is_closed() && shortfall.bill.end().value_or(Time::max()) <= shortfall.time) {
      continue;
    }
    Finding finding = shortfall_finding(shortfall, record);
    // Before the budget's start, every window gives the same finding.
    if ((finding.code != Code::held || record.held_since) &&
        std::ranges::find(findings, finding) == findings.end()) {
      findings.push_back(std::move(finding));
    }
  }
  return findings;
}

Findings check_budget(const Case& placed) {
  Findings findings;
  if (placed.charges.bills.empty()) {
    return findings;
  }
  Assessment amounts{.shortfalls = placed.assessment.shortfalls};
  for (const Bill& bill : placed.charges.bills) {
    if (std::optional<Finding> objection = objection_of(placed, bill)) {
      findings.push_back(std::move(*objection));
      std::erase_if(amounts.shortfalls, [&bill](const Shortfall& shortfall) {
        return shortfall.bill.budget->name == bill.budget->name;
      });
    }
  }
  amounts.unknown_spend = has_error(findings) ? "" : placed.assessment.unknown_spend;
  for (Finding& finding : shortfall_findings(amounts, placed.record)) {
    finding.pointer = placed.subject.submitted_pointer(placed.subject.kind.wall_time);
    findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace queuegate
