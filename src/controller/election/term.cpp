#include "queuegate/controller/election/term.hpp"

#include <algorithm>

#include "queuegate/base/diagnostics/log.hpp"

namespace queuegate::sync {
namespace {

constexpr std::chrono::milliseconds upkeep_interval{250};
constexpr std::chrono::milliseconds handover_poll_interval{20};

std::jthread repeat(std::function<void(const std::stop_token&)> pass) {
  return std::jthread([pass = std::move(pass)](const std::stop_token& stop) {
    for (bool going = true; going; going = kube::sleep_for(upkeep_interval, stop)) {
      pass(stop);
    }
  });
}

}  // namespace

Term::Term(const Office& office, const kube::Tenure& tenure, std::function<void()> began_answering)
    : office_(office),
      tenure_(tenure),
      began_answering_(std::move(began_answering)),
      spend_(
          office.client, office.clock, office.ledger, office.ns, [this] { return may_write(); },
          office.spend_figures),
      drains_(office.client, office.clock, office.ledger, office.policy, office.ns) {
  renewed(tenure.grant_until);
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

Term::~Term() {
  stop_granting();
  thread_ = {};
  office_.feed.stop();
  office_.spend_figures.unreadable = 0;
}

void Term::renewed(SteadyTime grant_until) {
  if (grant_until_.exchange(grant_until) != grant_until && granting_) {
    office_.ledger.open_until(grant_until);
  }
}

void Term::stop_granting() {
  granting_ = false;
  office_.ledger.open_until(SteadyTime::min());
}

void Term::finish() {
  thread_ = {};
  if (serving_) {
    spend_.flush();
  }
}

void Term::run(const std::stop_token& stop) {
  if (!prepare(stop)) {
    return;
  }
  std::vector<std::jthread> loops;
  for (bool going = true; going; going = office_.feed_changed.wait(upkeep_interval, stop)) {
    office_.feed.follow(office_.served.current());
    if (!serving_ && office_.feed.whole()) {
      loops = start_serving();
    }
    if (!answering_ &&
        (serving_ || std::ranges::any_of(office_.feed.unreadable_kinds(), &UnreadableKind::blocks))) {
      answering_ = true;
      began_answering_();
    }
  }
  std::ranges::for_each(loops, &std::jthread::request_stop);
}

// Nothing is read before the handover is over, since the last holder's writes may still be arriving.
bool Term::prepare(const std::stop_token& stop) {
  while (office_.clock.steady() < tenure_.serve_from) {
    if (!kube::sleep_for(handover_poll_interval, stop)) {
      return false;
    }
  }
  while (!drains_.load(stop) || !spend_.load(stop)) {
    if (!kube::sleep_for(upkeep_interval, stop)) {
      return false;
    }
  }
  return true;
}

std::vector<std::jthread> Term::start_serving() {
  spend_.restore();
  office_.feed.open();
  serving_ = true;
  log(Level::info, "serving as the leader", {{"objects", std::to_string(office_.ledger.counts().objects)}});

  std::vector<std::jthread> loops(office_.loops.begin(), office_.loops.end());
  loops.push_back(repeat(
      [this](const std::stop_token& stop) { office_.feed.settle_overdue(office_.served.current(), stop); }));
  loops.push_back(repeat([this](const std::stop_token& stop) {
    spend_.keep(stop);
    if (may_write()) {
      drains_.keep(stop);
    }
  }));
  return loops;
}

bool Term::may_write() const { return office_.feed.whole() && office_.clock.steady() < grant_until_.load(); }

}  // namespace queuegate::sync
