#include "watches/workload_watch.hpp"

#include <fmt/format.h>

#include <utility>

#include "watches/probe.hpp"

namespace queuegate::controller {
namespace {

// An API server refuses to list a custom kind for a moment, while it fills that kind's cache.
constexpr Seconds unreadable_after{5};

}  // namespace

WorkloadWatches::Source::Source(WorkloadWatches& watches, std::string kind, const ApiResource& api)
    : watches_(watches),
      kind_(std::move(kind)),
      api_(api),
      tolerated_(any_glob_matches(watches.options_.tolerated_kinds, kind_)),
      errors_("count the workloads of kind " + kind_),
      behind_since_(watches.clock_.steady()),
      watcher_(watches.client_, watches.clock_, {.api = api}, *this, watch_options()) {}

kube::WatchOptions WorkloadWatches::Source::watch_options() const {
  kube::WatchOptions options{.timeout = watches_.options_.timeout};
  // A custom kind has no probe, because its operator might run any object that passes its schema.
  if (!is_custom()) {
    options.cause_event = [this](const std::stop_token& stop) {
      write_probe(watches_.client_, api_, watches_.options_.ns, stop);
    };
  }
  return options;
}

void WorkloadWatches::Source::begin_list() { watches_.engine_.begin_list(api_); }

void WorkloadWatches::Source::end_list() {
  watches_.engine_.end_list(api_);
  ever_listed_ = true;
}

void WorkloadWatches::Source::observe(JsonView object) { watches_.engine_.observe(object); }
void WorkloadWatches::Source::forget(JsonView object) { watches_.engine_.forget(object); }

void WorkloadWatches::Source::synced() {
  behind_since_.reset();
  errors_.clear();
  become(State::synced);
}

void WorkloadWatches::Source::stale(const kube::Response& cause) {
  behind_since_ = behind_since_.value_or(watches_.clock_.steady());
  const State state = state_after(cause);
  if (state == State::unreadable && watches_.reads_core_kinds()) {
    log_unreadable(cause);
  }
  become(state);
}

WorkloadWatches::Source::State WorkloadWatches::Source::state_after(const kube::Response& cause) const {
  if (!is_custom() || cause.status == kube::http_status::gone) {
    return State::behind;
  }
  if (cause.status == kube::http_status::not_found) {
    return State::absent;
  }
  if (cause.status == kube::http_status::forbidden && !ever_listed_) {
    return State::never_allowed;
  }
  return watches_.clock_.steady() >= *behind_since_ + unreadable_after ? State::unreadable : State::behind;
}

void WorkloadWatches::Source::log_unreadable(const kube::Response& cause) {
  const std::string repair =
      fmt::format("make `kubectl get -A {}.{}.{}` work", api_.resource, api_.version, api_.group);
  if (tolerated_) {
    errors_.report(cause.problem() + "; the kind is tolerated, so limits and budgets may be passed", repair);
  } else {
    errors_.report(cause.problem() + "; nothing that a limit or a budget counts is admitted",
                   fmt::format("{}, or go on without the kind: serve {}", repair, tolerating_flag(kind_)));
  }
}

void WorkloadWatches::Source::become(State state) {
  const std::scoped_lock lock(watches_.mutex_);
  if (std::exchange(state_, state) != state) {
    watches_.tell_engine_locked();
  }
}

}  // namespace queuegate::controller
