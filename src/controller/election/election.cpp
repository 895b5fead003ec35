#include "queuegate/controller/election/election.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "queuegate/base/diagnostics/log.hpp"

namespace queuegate::controller {
namespace {

// Most steps make no request. A failed request is tried again at the next step.
constexpr std::chrono::milliseconds longest_step_interval{250};
constexpr std::chrono::milliseconds settle_poll_interval{20};

std::string new_process_id() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

}  // namespace

Election::Election(kube::Client& client, const Clock& clock, kube::LeaseOptions options,
                   Seconds watch_timeout, Candidate candidate)
    : client_(client),
      clock_(clock),
      options_(std::move(options)),
      watch_timeout_(watch_timeout),
      candidate_(std::move(candidate)) {
  options_.process = new_process_id();
}

void Election::start() {
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

void Election::retire() {
  retiring_ = true;
  wakeup_.notify();
  std::unique_lock lock(mutex_);
  // A follower has no Lease to give up, and need not wait for a request that hangs.
  if (leading_until_) {
    lock.unlock();
    retired_.wait(false);
  }
}

void Election::stop() {
  retire();
  thread_ = {};
}

Leader Election::leader() const {
  const SteadyTime now = clock_.steady();
  const std::scoped_lock lock(mutex_);
  if (leading_until_ && now < *leading_until_) {
    return {.who = Leader::Who::self};
  }
  if (other_ && now < other_->expires) {
    return {.who = Leader::Who::other, .address = other_->address};
  }
  return {};
}

bool Election::ready() const {
  const std::scoped_lock lock(mutex_);
  return was_ready_ && !retiring_ && clock_.steady() < in_contact_until_;
}

void Election::note_change() {
  lease_changed_ = true;
  wakeup_.notify();
}

void Election::run(const std::stop_token& stop) {
  kube::Lease lease(client_, clock_, options_);
  const kube::Watcher watcher(client_, clock_, kube::lease_collection(options_.ns), *this,
                              {.timeout = watch_timeout_});
  const auto interval = std::min(longest_step_interval, options_.timers.renew_interval() / 4);
  while (!retiring_) {
    step(lease, stop);
    wakeup_.wait(interval, stop);
  }
  hand_over(lease);
  retired_ = true;
  retired_.notify_all();
  for (bool going = true; going; going = wakeup_.wait(interval, stop)) {
    step(lease, stop);
  }
}

void Election::step(kube::Lease& lease, const std::stop_token& stop) {
  const SteadyTime now = clock_.steady();
  const std::optional<kube::LeaseHolder> other = lease.other_holder();
  const bool may_take = !retiring_ && !term_ && candidate_.is_qualified();
  // A renewal is overdue by then, or else the watch has stalled.
  const bool read_is_due = lease_changed_.exchange(false) ||
                           now >= lease.last_contact() + (options_.timers.renew_interval() * 3 / 2);
  if (term_ || (may_take && (read_is_due || !other || now >= other->expires))) {
    lease.contend(term_ && term_->answering(), stop);
  } else if (read_is_due) {
    lease.observe(stop);
  }
  match_term(lease);
  if (term_ && term_->has_given_up()) {
    hand_over(lease);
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
    const auto wait = std::chrono::ceil<Seconds>(tenure->serve_from - clock_.steady());
    log(Level::info, "took the Lease", {{"handover", wait > Seconds{0} ? format_duration(wait) : ""}});
    ++terms_;
    // The replica must say that it leads before its term can grant.
    publish(lease);
    term_ = candidate_.begin_term(*tenure);
  }
  publish(lease);
}

void Election::hand_over(kube::Lease& lease) {
  if (!term_) {
    return;
  }
  reviews_.between_reviews(clock_, [this] { term_->stop_granting(); });
  // A create that failed is never seen stored, so the wait ends where it would after a crash.
  const auto unsettled = [this] {
    const auto grant = term_->last_unconfirmed_grant();
    return grant && clock_.steady() < *grant + options_.handover;
  };
  const auto still_holds = [&] { return lease.tenure() && lease.tenure()->number == term_->tenure().number; };
  while (unsettled() && still_holds()) {
    term_->renewed(lease.tenure().value_or(kube::Tenure{}).grant_until);
    publish(lease);
    std::this_thread::sleep_for(settle_poll_interval);
    lease.contend(false);
  }
  if (still_holds()) {
    term_->finish();
    lease.resign(clock_.steady() >= term_->tenure().serve_from);
    log(Level::info, "gave the Lease up");
  }
  term_.reset();
  publish(lease);
}

void Election::publish(const kube::Lease& lease) {
  const std::optional<kube::LeaseHolder> other = lease.other_holder();
  const std::optional<kube::Tenure>& tenure = lease.tenure();
  // A rolling update stops the next replica once this replica is ready, so a ready follower must be able to
  // take over.
  const bool is_ready =
      tenure ? term_ && term_->answering() : other && other->serving && candidate_.is_qualified();
  const std::scoped_lock lock(mutex_);
  if (other && (!other_ || other_->address != other->address)) {
    log(Level::info, "another replica holds the Lease", {{"leader", other->address}});
  }
  leading_until_ = tenure ? std::optional(tenure->grant_until) : std::nullopt;
  other_ = other;
  in_contact_until_ = lease.last_contact() + options_.timers.duration;
  was_ready_ = was_ready_ || is_ready;
}

}  // namespace queuegate::controller
