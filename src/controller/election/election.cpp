#include "queuegate/controller/election/election.hpp"

#include <fmt/format.h>

#include <random>

#include "queuegate/base/diagnostics/log.hpp"

namespace queuegate::controller {
namespace {

// Also the longest that a Lease that was given up lies free.
constexpr std::chrono::milliseconds election_interval{250};
constexpr std::chrono::milliseconds settle_poll_interval{20};

std::string new_process_id() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

}  // namespace

void Election::start() {
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Election::qualify() {
  if (!qualified_.exchange(true)) {
    wakeup_.notify();
  }
}

void Election::retire() {
  retiring_ = true;
  wakeup_.notify();
  // A follower has nothing to give up, and need not wait for a call that hangs.
  if (thread_.joinable() && leader().who == Leader::Who::self) {
    retired_.wait(false);
  }
}

void Election::stop() {
  retire();
  thread_ = {};
}

Leader Election::leader() const {
  const std::scoped_lock lock(mutex_);
  if (leading_) {
    return {.who = Leader::Who::self};
  }
  if (other_ && dependencies_.clock.steady() < other_->expires) {
    return {.who = Leader::Who::other, .address = other_->address};
  }
  return {};
}

void Election::run(const std::stop_token& stop) {
  kube::Lease lease(dependencies_.client, dependencies_.clock,
                    {.ns = options_.ns,
                     .address = options_.advertise,
                     .process = new_process_id(),
                     .handover = options_.handover});
  while (!retiring_) {
    if (qualified_) {
      lease.contend(term_ && term_->answering(), stop);
      match_term(lease);
    }
    wakeup_.wait(election_interval, stop);
  }
  hand_over(lease);
  retired_ = true;
  retired_.notify_all();
  for (bool going = true; going; going = sleep_for(election_interval, stop)) {
    lease.observe(stop);
    publish(lease);
  }
}

void Election::match_term(const kube::Lease& lease) {
  const auto& tenure = lease.tenure();
  if (term_ && (!tenure || tenure->number != term_->tenure().number)) {
    term_->stop_granting();
    publish(lease);
    log(Level::warning, "lost the Lease");
    term_.reset();
  }
  if (term_ && tenure) {
    term_->renewed(tenure->grant_until);
  } else if (tenure) {
    const auto wait = std::chrono::ceil<Seconds>(tenure->serve_from - dependencies_.clock.steady());
    log(Level::info, "took the Lease", {{"handover", wait > Seconds{0} ? format_duration(wait) : ""}});
    ++terms_;
    term_ = std::make_unique<Term>(dependencies_, *tenure, [this] { wakeup_.notify(); });
  }
  publish(lease);
}

void Election::hand_over(kube::Lease& lease) {
  if (!term_) {
    return;
  }
  term_->stop_granting();
  // A create that failed is never confirmed, so the wait ends where it would after a crash.
  const auto unsettled = [this] {
    const auto grant = dependencies_.engine.ledger().last_unconfirmed_grant();
    return grant && dependencies_.clock.steady() < *grant + options_.handover;
  };
  const auto holds_on = [&] { return lease.tenure() && lease.tenure()->number == term_->tenure().number; };
  while (unsettled() && holds_on()) {
    term_->renewed(lease.tenure().value_or(kube::Tenure{}).grant_until);
    std::this_thread::sleep_for(settle_poll_interval);
    lease.contend(false);
  }
  if (holds_on()) {
    term_->finish();
    lease.resign(dependencies_.clock.steady() >= term_->tenure().serve_from);
    log(Level::info, "gave the Lease up");
  }
  publish(lease);
  term_.reset();
}

void Election::publish(const kube::Lease& lease) {
  const std::optional<kube::LeaseHolder> other = lease.other_holder();
  const bool leading = lease.tenure().has_value();
  const bool serving = leading && term_ && term_->answering();
  const std::scoped_lock lock(mutex_);
  if (other && (!other_ || other_->address != other->address)) {
    log(Level::info, "another replica holds the Lease", {{"leader", other->address}});
  }
  leading_ = leading;
  other_ = other;
  ready_ = ready_ || serving || (other && other->serving);
}

}  // namespace queuegate::controller
