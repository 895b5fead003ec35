#include "queuegate/controller/watches/workload_watches.hpp"

#include <algorithm>

#include "queuegate/decide/record_of.hpp"
#include "watches/workload_watch.hpp"

namespace queuegate::controller {
namespace {

// By WorkloadRecord::kind.
std::map<std::string, ApiResource> resources_to_watch(const Policy& policy, const Served& served) {
  std::map<std::string, ApiResource> resources;
  for (const Kind& kind : policy.kinds) {
    if (const ApiResource* api = served.find(kind.api); api != nullptr && kind.role != Role::template_owner) {
      resources.emplace(ledger_kind(kind.api), *api);
    }
  }
  return resources;
}

}  // namespace

std::optional<ApiResource> find_resource(const Policy& policy, const Served& served,
                                         std::string_view ledger_kind) {
  const auto resources = resources_to_watch(policy, served);
  const auto found = resources.find(std::string(ledger_kind));
  return found == resources.end() ? std::nullopt : std::optional(found->second);
}

WorkloadWatches::WorkloadWatches(kube::Client& client, const Clock& clock, Engine& engine, Strings tolerated,
                                 std::function<void()> changed)
    : client_(client),
      clock_(clock),
      engine_(engine),
      tolerated_(std::move(tolerated)),
      changed_(std::move(changed)) {}

WorkloadWatches::~WorkloadWatches() { stop(); }

void WorkloadWatches::set_policy(const PolicyPtr& policy) {
  const std::scoped_lock lock(mutex_);
  if (engine_.set_policy(policy)) {
    outdated_ = true;
    tell_ledger();
  }
}

void WorkloadWatches::relist_pods() {
  const std::scoped_lock lock(mutex_);
  if (const auto pods = sources_.find(ledger_kind(pod_kind().api)); pods != sources_.end()) {
    pods->second->watcher().relist();
  }
}

void WorkloadWatches::follow(const Served& served) {
  std::unique_lock lock(mutex_);
  const PolicyPtr policy = engine_.policy();
  if (served.records_signature != policy->records_signature || (!outdated_ && served == followed_)) {
    return;
  }
  const auto wanted = resources_to_watch(*policy, served);
  Sources ended;
  for (auto next = sources_.begin(); next != sources_.end();) {
    const auto source = next++;
    const auto kept = wanted.find(source->first);
    if (outdated_ || kept == wanted.end() || kept->second != source->second->api()) {
      ended.insert(sources_.extract(source));
    }
  }
  outdated_ = false;
  followed_ = {};
  tell_ledger();

  // A source may be waiting for the lock, so it cannot be joined under it.
  lock.unlock();
  for (auto& [kind, source] : ended) {
    const ApiResource api = source->api();
    source.reset();
    if (!wanted.contains(kind)) {
      engine_.begin_list(api);
      engine_.end_list(api);
    }
  }
  lock.lock();

  for (const auto& [kind, api] : wanted) {
    if (auto& source = sources_[kind]; !source) {
      source = std::make_unique<Source>(*this, kind, api);
    }
  }
  followed_ = served;
  tell_ledger();
}

void WorkloadWatches::open() {
  const std::scoped_lock lock(mutex_);
  open_ = true;
  tell_ledger();
}

void WorkloadWatches::stop() {
  Sources ended;
  {
    const std::scoped_lock lock(mutex_);
    ended.swap(sources_);
    outdated_ = true;
    open_ = false;
    tell_ledger();
  }
  for (auto& [kind, source] : ended) {
    const ApiResource api = source->api();
    source.reset();
    engine_.begin_list(api);
    engine_.end_list(api);
  }
}

bool WorkloadWatches::has_synced() const {
  const std::scoped_lock lock(mutex_);
  return has_synced_locked();
}

bool WorkloadWatches::has_synced_locked() const {
  return !outdated_ && !followed_.resources.empty() &&
         std::ranges::none_of(sources_, [](const auto& entry) { return entry.second->blocks(); });
}

bool WorkloadWatches::reads_core_kinds() const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::all_of(
      sources_, [](const auto& entry) { return entry.second->is_custom() || !entry.second->blocks(); });
}

std::vector<UnreadableKind> WorkloadWatches::unreadable_kinds() const {
  // Or no kind is at fault, but the API server or the way to it.
  if (!reads_core_kinds()) {
    return {};
  }
  const std::scoped_lock lock(mutex_);
  std::vector<UnreadableKind> kinds;
  for (const auto& [kind, source] : sources_) {
    if (source->is_unreadable()) {
      kinds.push_back({.kind = kind, .blocks = source->blocks()});
    }
  }
  return kinds;
}

void WorkloadWatches::tell_ledger() {
  engine_.set_synced(open_ && has_synced_locked());
  changed_();
}

std::optional<SteadyTime> WorkloadWatches::last_heard() const {
  const std::scoped_lock lock(mutex_);
  std::optional<SteadyTime> oldest;
  for (const auto& [kind, source] : sources_) {
    if (const auto heard = source->watcher().last_heard(); heard && source->is_watched()) {
      oldest = std::min(*heard, oldest.value_or(*heard));
    }
  }
  return oldest;
}

void WorkloadWatches::reread(const Served& served, const std::stop_token& stop) {
  for (const std::string& ns : engine_.take_namespaces_to_reread()) {
    add_once(namespaces_to_reread_, ns);
  }
  // A namespace stays on the list until the API server has answered for every kind.
  std::erase_if(namespaces_to_reread_, [&](const std::string& ns) {
    bool is_done = true;
    for (const auto& [kind, api] : resources_to_watch(*engine_.policy(), served)) {
      if (api != pod_kind().api) {
        const kube::Listed listed = kube::list(
            client_, {.api = api, .ns = ns}, [this](const Value& object) { engine_.reread(object); }, stop);
        is_done = is_done && !(listed.failure && listed.failure->is_retryable());
      }
    }
    return is_done;
  });
}

void WorkloadWatches::settle_overdue(const Served& served, const std::stop_token& stop) {
  const PolicyPtr policy = engine_.policy();
  // The rest of such a kind would fail too. They stay reserved until the next pass.
  Strings failing_kinds;
  for (const Overdue& overdue : engine_.ledger().overdue()) {
    if (contains(failing_kinds, overdue.kind)) {
      continue;
    }
    const auto api = find_resource(*policy, served, overdue.kind);
    const kube::Response found = api ? client_.get(kube::path_of(*api, overdue.ns, overdue.name), stop)
                                     : kube::Response{.status = kube::http_status::not_found};
    if (found.ok()) {
      engine_.settle(overdue, found.json());
    } else if (found.status == kube::http_status::not_found) {
      engine_.settle(overdue, {});
    } else if (found.status != kube::http_status::forbidden) {
      failing_kinds.push_back(overdue.kind);
    }
  }
}

}  // namespace queuegate::controller
