#include "queuegate/accounting/open_run.hpp"

#include <algorithm>

namespace queuegate::accounting {
namespace {

bool is_stored_as(Money exact, Money stored) { return exact.rounded(amount_places) == stored; }

}  // namespace

OpenRun::OpenRun(Run stored, RunSizePtr size)
    : started(stored.started),
      counted_until(stored.ended),
      wall_time(stored.wall_time),
      pods(stored.pods),
      resources(stored.resources == size->resources ? size->resources : stored.resources),
      subject_(std::make_shared<const RunSubject>(std::move(stored.subject))),
      size_(std::move(size)),
      time_at_size_(stored.run_time()) {
  // Most runs have had one size from their start, which then gives their costs with no rounding.
  const Costs at_size = costs();
  const auto same_hours = [](const auto& exact, const auto& hours) {
    return exact.first == hours.first && is_stored_as(exact.second, hours.second);
  };
  const auto same_budget = [](const BudgetCost& exact, const BudgetCost& taken) {
    return exact.budget == taken.budget && exact.account == taken.account &&
           is_stored_as(exact.cost, taken.cost);
  };
  if (!is_stored_as(at_size.usage.cost, stored.usage.cost) ||
      !std::ranges::equal(at_size.usage.hours, stored.usage.hours, same_hours) ||
      !std::ranges::equal(at_size.budgets, stored.budgets, same_budget)) {
    earlier_ = std::make_shared<const Costs>(std::move(stored.usage), std::move(stored.budgets));
    time_at_size_ = Seconds{0};
  }
}

OpenRun::Costs OpenRun::costs() const {
  Costs sum = earlier_ ? *earlier_ : Costs();
  if (time_at_size_ == Seconds{0}) {
    return sum;
  }
  sum.usage += Usage::of(*size_, time_at_size_);
  for (const AccountRate& account : size_->budgets) {
    auto known = std::ranges::find_if(sum.budgets, [&account](const BudgetCost& each) {
      return each.budget == account.budget && each.account == account.subject;
    });
    if (known == sum.budgets.end()) {
      known = sum.budgets.insert(known, {.budget = account.budget, .account = account.subject});
    }
    known->cost = known->cost + Money::from_ticks(account.rate.ticks() * time_at_size_.count());
  }
  return sum;
}

Run OpenRun::run() const {
  Costs sum = costs();
  return {.subject = *subject_,
          .started = started,
          .ended = counted_until,
          .wall_time = wall_time,
          .pods = pods,
          .resources = resources,
          .usage = std::move(sum.usage),
          .budgets = std::move(sum.budgets)};
}

void OpenRun::set_size(const RunSizePtr& size) {
  const bool costs_the_same =
      size->resources == size_->resources && size->rate == size_->rate && size->budgets == size_->budgets;
  if (time_at_size_ != Seconds{0} && !costs_the_same) {
    earlier_ = std::make_shared<const Costs>(costs());
    time_at_size_ = Seconds{0};
  }
  size_ = size;
}

OpenRun& add_open_run(OpenRuns& runs, OpenRun run) {
  const std::string_view uid = run.subject().uid;
  return runs.insert(OpenRuns::value_type(uid, std::move(run))).first->second;
}

}  // namespace queuegate::accounting
