#include "queuegate/controller/replica.hpp"

#include <fmt/format.h>

#include "queuegate/controller/election/election.hpp"
#include "queuegate/controller/watches/cluster_watches.hpp"
#include "queuegate/policy/kueue/api.hpp"

namespace queuegate::controller {
namespace {

// An edit is read at the second poll that finds it.
constexpr std::chrono::milliseconds file_poll_interval{200};
// Lets a burst of Kueue's objects make one new policy.
constexpr std::chrono::milliseconds rebuild_spacing{50};
constexpr Seconds discovery_interval{1};

bool serves_kueue(kube::Client& client) {
  const auto served = kube::discover(client, kueue_policy_resources());
  return served && !served->empty();
}

}  // namespace

struct Replica::Parts {
  Parts(ReplicaOptions given, kube::Client& api, const Clock& time)
      : options(std::move(given)),
        policy(
            options.policy_paths, kueue, [&api] { return serves_kueue(api); },
            [this](const PolicyPtr& made) { publish(made); }),
        engine(policy.policy(), time),
        served(api),
        watches(api, time, engine, options.tolerated_kinds, [this] { watches_changed.notify(); }),
        site(api, time, engine, kueue, [this] { site_changed.notify(); }),
        dependencies{.client = api,
                     .clock = time,
                     .ns = options.ns,
                     .engine = engine,
                     .watches = watches,
                     .policy = policy,
                     .served = served,
                     .spend_stats = spend_stats,
                     .watches_changed = watches_changed},
        election(dependencies, options) {}

  void publish(const PolicyPtr& made) {
    watches.set_policy(made);
    if (made->records_signature != served.current().records_signature) {
      kinds_changed.notify();
    }
  }

  void follow_policy(const std::stop_token& stop) {
    SteadyTime next_poll;
    while (site_changed.wait(file_poll_interval, stop)) {
      // Half of Kueue's kinds could make a policy that the whole would not.
      if (site.settled()) {
        policy.follow_kueue();
        informed = true;
        election.qualify();
      }
      if (const SteadyTime now = std::chrono::steady_clock::now(); now >= next_poll) {
        policy.follow_files();
        next_poll = std::chrono::steady_clock::now() + file_poll_interval;
      }
      sleep_for(informed ? rebuild_spacing : std::chrono::milliseconds{0}, stop);
    }
  }

  void follow_kinds(const std::stop_token& stop) {
    for (bool going = true; going; going = kinds_changed.wait(discovery_interval, stop)) {
      if (served.refresh(*engine.policy(), stop)) {
        site.follow(served.current());
        watches_changed.notify();
      }
    }
    site.stop();
  }

  const ReplicaOptions options;
  Wakeup site_changed;
  Wakeup kinds_changed;
  Wakeup watches_changed;
  std::atomic<bool> informed = false;
  std::vector<std::function<void()>> listeners;

  KueueCache kueue;
  PolicySource policy;
  Engine engine;
  ServedKinds served;
  WorkloadWatches watches;
  ClusterWatches site;
  SpendStats spend_stats;
  LeaderDependencies dependencies;
  Election election;
  std::jthread policy_thread;
  std::jthread kinds_thread;
};

Replica::Replica(ReplicaOptions options, kube::Client& client, const Clock& clock)
    : parts_(std::make_unique<Parts>(std::move(options), client, clock)) {
  parts_->engine.on_change([&listeners = parts_->listeners] {
    for (const auto& listener : listeners) {
      listener();
    }
  });
}

Replica::~Replica() { stop(); }

void Replica::while_leading(std::function<void(std::stop_token)> loop) {
  parts_->dependencies.loops.push_back(std::move(loop));
}

void Replica::on_change(std::function<void()> listener) { parts_->listeners.push_back(std::move(listener)); }

void Replica::start() {
  parts_->election.start();
  parts_->kinds_thread = std::jthread([this](const std::stop_token& stop) { parts_->follow_kinds(stop); });
  parts_->policy_thread = std::jthread([this](const std::stop_token& stop) { parts_->follow_policy(stop); });
}

void Replica::hand_over() { parts_->election.retire(); }

void Replica::stop() {
  parts_->election.stop();
  parts_->policy_thread = {};
  parts_->kinds_thread = {};
  parts_->listeners.clear();
}

Engine& Replica::engine() { return parts_->engine; }
kube::Client& Replica::client() { return parts_->dependencies.client; }
const ReplicaOptions& Replica::options() const { return parts_->options; }
Leader Replica::leader() const { return parts_->election.leader(); }
bool Replica::informed() const { return parts_->informed; }
bool Replica::ready() const { return parts_->election.ready(); }

Stats Replica::stats() const {
  const Parts& parts = *parts_;
  const bool leading = leader().who == Leader::Who::self;
  Stats stats{.leading = leading,
              .terms = parts.election.terms(),
              .stale = leading && !parts.engine.can_grant(),
              .unreadable_kinds = parts.watches.unreadable_kinds(),
              .policy_reloads = parts.policy.reloads(),
              .policy_reload_failures = parts.policy.reload_failures(),
              .policy_broken = parts.policy.broken(),
              .unreadable_checkpoints = parts.spend_stats.unreadable,
              .checkpoint_write_failures = parts.spend_stats.write_failures};
  if (const auto heard = parts.watches.last_heard()) {
    stats.sync_age =
        std::chrono::floor<std::chrono::milliseconds>(parts.dependencies.clock.steady() - *heard);
  }
  return stats;
}

std::string Replica::obstacle() const {
  Strings kinds;
  Strings flags;
  for (const auto& [kind, blocks] : parts_->watches.unreadable_kinds()) {
    if (blocks) {
      kinds.push_back(kind);
      flags.push_back(tolerating_flag(kind));
    }
  }
  if (kinds.empty()) {
    return {};
  }
  return fmt::format(
      "queuegate cannot read the workloads of kind {}, so it does not know what is left of limits and "
      "budgets\n"
      "  fix: ask an administrator to repair that (queuegate's log has the cause), or to run queuegate with "
      "{}",
      listing(kinds, "and"), join(flags, " "));
}

std::optional<ApiResource> Replica::resource_of(std::string_view ledger_kind) const {
  return find_resource(*parts_->engine.policy(), parts_->served.current(), ledger_kind);
}

void Replica::relist_pods() { parts_->watches.relist_pods(); }

bool Replica::refresh_kueue(const std::string& ns) {
  const PolicyPtr before = parts_->engine.policy();
  parts_->site.read_kueue_again(ns, parts_->served.current());
  if (parts_->site.settled()) {
    parts_->policy.follow_kueue();
  }
  return parts_->engine.policy() != before;
}

}  // namespace queuegate::controller
