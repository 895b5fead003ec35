#include "queuegate/sync/ledger_feed.hpp"

#include <algorithm>

#include "queuegate/decide/facts_of.hpp"

namespace queuegate::sync {
namespace {

constexpr Seconds relist_delay{1};

std::string ledger_key(const std::string& kind, Node object) {
  return Facts::key_of(kind, object["metadata"]["namespace"].text(), object["metadata"]["name"].text());
}

std::optional<Facts> stored_facts(const Policy& policy, const ClusterState& cluster, const ApiResource& api,
                                  Node object) {
  const Kind* kind = policy.find_kind(api.group, api.kind);
  return kind == nullptr ? std::nullopt : facts_of(policy, cluster, *kind, object);
}

// By Facts::kind.
std::map<std::string, ApiResource> resources_to_watch(const Policy& policy, const Served& served) {
  std::map<std::string, ApiResource> resources;
  for (const Kind& kind : policy.kinds) {
    if (const ApiResource* api = served.find(kind.api); api != nullptr && kind.role != Role::holder) {
      resources.emplace(ledger_kind(kind), *api);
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

class LedgerFeed::Source final : public kube::Observer {
 public:
  Source(LedgerFeed& feed, std::string kind, const ApiResource& api)
      : feed_(feed),
        kind_(std::move(kind)),
        api_(api),
        others_(api == pod_kind().api ? feed.pod_observers_ : std::vector<kube::Observer*>{}),
        watcher_(feed.client_, feed.clock_, {.api = api}, *this) {}

  [[nodiscard]] const ApiResource& api() const { return api_; }
  [[nodiscard]] kube::Watcher& watcher() { return watcher_; }
  // These two need the feed's lock.
  [[nodiscard]] bool blocks() const { return state_ == State::behind; }
  [[nodiscard]] bool is_watched() const { return state_ != State::out_of_reach; }

  void begin_list() override {
    feed_.ledger_.begin_list(kind_);
    std::ranges::for_each(others_, &kube::Observer::begin_list);
  }

  void end_list() override {
    feed_.ledger_.end_list(kind_);
    ever_listed_ = true;
    std::ranges::for_each(others_, &kube::Observer::end_list);
  }

  void observe(Node object) override {
    if (auto facts = stored_facts(*feed_.ledger_.policy(), feed_.cluster_, api_, object)) {
      feed_.ledger_.observe(std::move(*facts));
    } else {
      feed_.ledger_.forget(ledger_key(kind_, object));
    }
    std::ranges::for_each(others_, [&](kube::Observer* other) { other->observe(object); });
  }

  void forget(Node object) override {
    feed_.ledger_.forget(ledger_key(kind_, object));
    std::ranges::for_each(others_, [&](kube::Observer* other) { other->forget(object); });
  }

  void current() override {
    std::ranges::for_each(others_, &kube::Observer::current);
    become(State::current);
  }

  // A custom kind whose CRD is gone, or that queuegate was never allowed to read, is not gated here.
  void stale(const kube::Response& cause) override {
    const bool custom = api_ != job_kind().api && api_ != pod_kind().api;
    const bool out_of_reach =
        cause.status == kube::status::not_found || (cause.status == kube::status::forbidden && !ever_listed_);
    become(custom && out_of_reach ? State::out_of_reach : State::behind);
    std::ranges::for_each(others_, [&](kube::Observer* other) { other->stale(cause); });
  }

 private:
  enum class State : std::uint8_t { behind, current, out_of_reach };

  void become(State state) {
    const std::scoped_lock lock(feed_.mutex_);
    if (std::exchange(state_, state) != state) {
      feed_.tell_ledger();
    }
  }

  LedgerFeed& feed_;
  const std::string kind_;
  const ApiResource api_;
  const std::vector<kube::Observer*> others_;
  bool ever_listed_ = false;
  State state_ = State::behind;
  kube::Watcher watcher_;
};

LedgerFeed::LedgerFeed(kube::Client& client, const Clock& clock, Ledger& ledger, const ClusterState& cluster,
                       std::function<void()> changed)
    : client_(client), clock_(clock), ledger_(ledger), cluster_(cluster), changed_(std::move(changed)) {
  ledger_.set_current(false);
}

LedgerFeed::~LedgerFeed() { stop(); }

void LedgerFeed::set_policy(const PolicyPtr& policy) {
  const std::scoped_lock lock(mutex_);
  if (policy->facts_signature != ledger_.policy()->facts_signature) {
    outdated_ = true;
    tell_ledger();
  }
  ledger_.set_policy(policy);
}

void LedgerFeed::charges_changed() {
  const std::scoped_lock lock(mutex_);
  relist_due_ = relist_due_.value_or(clock_.steady() + relist_delay);
}

void LedgerFeed::relist_pods() {
  const std::scoped_lock lock(mutex_);
  if (const auto pods = sources_.find(ledger_kind(pod_kind())); pods != sources_.end()) {
    pods->second->watcher().relist();
  }
}

void LedgerFeed::follow(const Served& served) {
  std::unique_lock lock(mutex_);
  if (relist_due_ && clock_.steady() >= *relist_due_) {
    relist_due_.reset();
    std::ranges::for_each(sources_, [](const auto& entry) { entry.second->watcher().relist(); });
  }
  const PolicyPtr policy = ledger_.policy();
  if (served.facts_signature != policy->facts_signature || (!outdated_ && served == followed_)) {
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
  if (std::exchange(outdated_, false)) {
    relist_due_.reset();
  }
  followed_ = {};
  tell_ledger();

  // A source may be waiting for the lock, so it cannot be joined under it.
  lock.unlock();
  for (auto& [kind, source] : ended) {
    source.reset();
    if (!wanted.contains(kind)) {
      ledger_.begin_list(kind);
      ledger_.end_list(kind);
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

void LedgerFeed::open() {
  const std::scoped_lock lock(mutex_);
  open_ = true;
  tell_ledger();
}

void LedgerFeed::stop() {
  Sources ended;
  {
    const std::scoped_lock lock(mutex_);
    ended.swap(sources_);
    outdated_ = true;
    open_ = false;
    tell_ledger();
  }
  ended.clear();
  ledger_.clear();
}

bool LedgerFeed::whole() const {
  const std::scoped_lock lock(mutex_);
  return whole_locked();
}

bool LedgerFeed::whole_locked() const {
  return !outdated_ && !followed_.resources.empty() &&
         std::ranges::none_of(sources_, [](const auto& entry) { return entry.second->blocks(); });
}

void LedgerFeed::tell_ledger() {
  ledger_.set_current(open_ && whole_locked());
  changed_();
}

std::optional<SteadyTime> LedgerFeed::last_heard() const {
  const std::scoped_lock lock(mutex_);
  std::optional<SteadyTime> oldest;
  for (const auto& [kind, source] : sources_) {
    if (const auto heard = source->watcher().last_heard(); heard && source->is_watched()) {
      oldest = std::min(*heard, oldest.value_or(*heard));
    }
  }
  return oldest;
}

void LedgerFeed::settle_overdue(const Served& served, const std::stop_token& stop) {
  const PolicyPtr policy = ledger_.policy();
  for (const Overdue& overdue : ledger_.overdue()) {
    const auto api = find_resource(*policy, served, overdue.kind);
    const kube::Response found = api ? client_.get(kube::path_of(*api, overdue.ns, overdue.name), stop)
                                     : kube::Response{.status = kube::status::not_found};
    if (found.ok()) {
      ledger_.settle(overdue, stored_facts(*policy, cluster_, *api, found.json()));
    } else if (found.status == kube::status::not_found) {
      ledger_.settle(overdue, std::nullopt);
    } else if (found.status != kube::status::forbidden) {
      // The rest would fail too. They stay reserved until the next pass.
      return;
    }
  }
}

}  // namespace queuegate::sync
