#include "queuegate/controller/election/term.hpp"

#include <algorithm>

#include "queuegate/base/diagnostics/log.hpp"

namespace queuegate::controller {
namespace {

constexpr std::chrono::milliseconds upkeep_interval{250};
constexpr std::chrono::milliseconds handover_poll_interval{20};

std::jthread repeat(std::function<void(const std::stop_token&)> pass) {
  return std::jthread([pass = std::move(pass)](const std::stop_token& stop) {
    for (bool going = true; going; going = sleep_for(upkeep_interval, stop)) {
      pass(stop);
    }
  });
}

}  // namespace

Term::Term(const LeaderDependencies& dependencies, const kube::Tenure& tenure,
           std::function<void()> began_answering)
    : dependencies_(dependencies),
      tenure_(tenure),
      began_answering_(std::move(began_answering)),
      spend_(
          dependencies.client, dependencies.clock, dependencies.engine, dependencies.ns,
          [this] { return may_write(); }, dependencies.spend_stats),
      drains_(dependencies.client, dependencies.clock, dependencies.engine, dependencies.policy,
              dependencies.ns) {
  renewed(tenure.grant_until);
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

Term::~Term() {
  stop_granting();
  thread_ = {};
  dependencies_.watches.stop();
  dependencies_.spend_stats.unreadable = 0;
}

void Term::renewed(SteadyTime grant_until) {
  if (grant_until_.exchange(grant_until) != grant_until && granting_) {
    dependencies_.engine.grant_until(grant_until);
  }
}

void Term::stop_granting() {
  granting_ = false;
  dependencies_.engine.grant_until(SteadyTime::min());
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
  for (bool going = true; going; going = dependencies_.watches_changed.wait(upkeep_interval, stop)) {
    dependencies_.watches.follow(dependencies_.served.current());
    if (!serving_ && dependencies_.watches.has_synced()) {
      loops = start_serving();
    }
    if (!answering_ && (serving_ || std::ranges::any_of(dependencies_.watches.unreadable_kinds(),
                                                        &UnreadableKind::blocks))) {
      answering_ = true;
      began_answering_();
    }
  }
  std::ranges::for_each(loops, &std::jthread::request_stop);
}

// Nothing is read before the handover is over, since the last holder's writes may still be arriving.
bool Term::prepare(const std::stop_token& stop) {
  while (dependencies_.clock.steady() < tenure_.serve_from) {
    if (!sleep_for(handover_poll_interval, stop)) {
      return false;
    }
  }
  while (!drains_.load(stop) || !spend_.load(stop)) {
    if (!sleep_for(upkeep_interval, stop)) {
      return false;
    }
  }
  return true;
}

std::vector<std::jthread> Term::start_serving() {
  spend_.restore();
  dependencies_.watches.open();
  serving_ = true;
  log(Level::info, "serving as the leader",
      {{"objects", std::to_string(dependencies_.engine.ledger().counts().objects)}});

  std::vector<std::jthread> loops(dependencies_.loops.begin(), dependencies_.loops.end());
  loops.push_back(repeat([this](const std::stop_token& stop) {
    dependencies_.watches.settle_overdue(dependencies_.served.current(), stop);
  }));
  loops.push_back(repeat([this](const std::stop_token& stop) {
    dependencies_.watches.reread(dependencies_.served.current(), stop);
  }));
  loops.push_back(repeat([this](const std::stop_token& stop) {
    spend_.keep(stop);
    if (may_write()) {
      drains_.keep(stop);
    }
  }));
  return loops;
}

bool Term::may_write() const {
  return dependencies_.watches.has_synced() && dependencies_.clock.steady() < grant_until_.load();
}

}  // namespace queuegate::controller
