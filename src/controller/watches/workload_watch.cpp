#include "watches/workload_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "queuegate/decide/record_of.hpp"

namespace queuegate::sync {
namespace {

// An API server turns a custom kind away for a moment while it fills that kind's cache.
constexpr Seconds unreadable_after{5};

std::string ledger_key(const std::string& kind, Node object) {
  return Facts::key_of(kind, object["metadata"]["namespace"].text(), object["metadata"]["name"].text());
}

}  // namespace

std::optional<Facts> stored_facts(const Policy& policy, const ClusterState& cluster, const ApiResource& api,
                                  Node object) {
  const Kind* kind = policy.find_kind(api.group, api.kind);
  return kind == nullptr ? std::nullopt : facts_of(policy, cluster, *kind, object);
}

LedgerFeed::Source::Source(LedgerFeed& feed, std::string kind, const ApiResource& api)
    : feed_(feed),
      kind_(std::move(kind)),
      api_(api),
      others_(api == pod_kind().api ? feed.pod_observers_ : std::vector<kube::Observer*>{}),
      tolerated_(any_glob_matches(feed.tolerated_, kind_)),
      trouble_("count the workloads of kind " + kind_),
      behind_since_(feed.clock_.steady()),
      watcher_(feed.client_, feed.clock_, {.api = api}, *this) {}

void LedgerFeed::Source::begin_list() {
  feed_.ledger_.begin_list(kind_);
  std::ranges::for_each(others_, &kube::Observer::begin_list);
}

void LedgerFeed::Source::end_list() {
  feed_.ledger_.end_list(kind_);
  ever_listed_ = true;
  std::ranges::for_each(others_, &kube::Observer::end_list);
}

void LedgerFeed::Source::observe(Node object) {
  if (auto facts = stored_facts(*feed_.ledger_.policy(), feed_.cluster_, api_, object)) {
    feed_.ledger_.observe(std::move(*facts));
  } else {
    feed_.ledger_.forget(ledger_key(kind_, object));
  }
  std::ranges::for_each(others_, [&](kube::Observer* other) { other->observe(object); });
}

void LedgerFeed::Source::forget(Node object) {
  feed_.ledger_.forget(ledger_key(kind_, object));
  std::ranges::for_each(others_, [&](kube::Observer* other) { other->forget(object); });
}

void LedgerFeed::Source::current() {
  std::ranges::for_each(others_, &kube::Observer::current);
  behind_since_.reset();
  trouble_.clear();
  become(State::current);
}

void LedgerFeed::Source::stale(const kube::Response& cause) {
  behind_since_ = behind_since_.value_or(feed_.clock_.steady());
  const State state = state_after(cause);
  if (state == State::unreadable && feed_.reads_core_kinds()) {
    log_unreadable(cause);
  }
  become(state);
  std::ranges::for_each(others_, [&](kube::Observer* other) { other->stale(cause); });
}

LedgerFeed::Source::State LedgerFeed::Source::state_after(const kube::Response& cause) const {
  if (!is_custom() || cause.status == kube::status::gone) {
    return State::behind;
  }
  if (cause.status == kube::status::not_found) {
    return State::absent;
  }
  if (cause.status == kube::status::forbidden && !ever_listed_) {
    return State::never_allowed;
  }
  return feed_.clock_.steady() >= *behind_since_ + unreadable_after ? State::unreadable : State::behind;
}

void LedgerFeed::Source::log_unreadable(const kube::Response& cause) {
  const std::string repair =
      fmt::format("make `kubectl get -A {}.{}.{}` work", api_.resource, api_.version, api_.group);
  if (tolerated_) {
    trouble_.report(cause.problem() + "; the kind is tolerated, so limits and budgets may be passed", repair);
  } else {
    trouble_.report(cause.problem() + "; nothing that a limit or a budget counts is admitted",
                    fmt::format("{}, or go on without the kind: serve {}", repair, tolerating_flag(kind_)));
  }
}

void LedgerFeed::Source::become(State state) {
  const std::scoped_lock lock(feed_.mutex_);
  if (std::exchange(state_, state) != state) {
    feed_.tell_ledger();
  }
}

}  // namespace queuegate::sync
