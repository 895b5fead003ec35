#include "queuegate/ledger/ledger.hpp"

#include <algorithm>

#include "quota/pending_charges.hpp"
#include "state.hpp"

namespace queuegate {
namespace {

// Null for a held pod group that has no stored member yet.
RecordPtr shown_record(const Entries& entries, const Entry& entry) {
  if (entry.stored->role != RecordRole::pod_group || entry.stored->is_released()) {
    const PendingCharge* release = release_of(&entry, entry.stored->resource_version);
    return release == nullptr ? entry.charged() : release->charged();
  }
  const WorkloadRecord* first = nullptr;
  for (const Entry* member : entries.children_of(entry.stored->uid)) {
    if (member->stored && (first == nullptr || arrived_before(*member->stored, *first))) {
      first = member->stored.get();
    }
  }
  if (first == nullptr) {
    return nullptr;
  }
  auto group = std::make_shared<WorkloadRecord>(*entry.charged());
  group->owner_uid = group->uid;
  group->kind = first->kind;
  group->name = first->name;
  group->uid = first->uid;
  group->resource_version = first->resource_version;
  group->deleting = first->deleting;
  return group;
}

bool has_released_owner(const Entries& entries, const WorkloadRecord& pod) {
  const Entry* owner = entries.owner_entry(entries.charged_uid(pod.owner_uid));
  return !pod.deleting && owner != nullptr && owner->stored && !owner->stored->held_since &&
         (owner->stored->is_running() || owner->stored->state == WorkloadState::starting);
}

}  // namespace

Ledger::Ledger(PolicyPtr policy, const Clock& clock)
    : state_(std::make_unique<LedgerState>(std::move(policy), clock)) {}

Ledger::~Ledger() = default;

void Ledger::on_change(std::function<void()> listener) { state_->listener = std::move(listener); }

void Ledger::set_policy(PolicyPtr policy) {
  // The policies are compared, and the old one is freed, outside the lock that reviews need.
  const std::scoped_lock one_at_a_time(state_->policy_mutex);
  const PolicyPtr before = state_->accounts.policy();
  const PolicyChange change(*before, *policy);
  const auto concerns = [&change](const RecordPtr& record) { return record && change.concerns(*record); };
  state_->write([&] {
    std::vector<const Entry*> concerned;
    for (const auto& [key, entry] : state_->entries.all()) {
      if (concerns(entry.stored) ||
          std::ranges::any_of(entry.pending_charges, concerns, &PendingCharge::record)) {
        concerned.push_back(&entry);
        state_->accounts.post(entry, -1);
      }
    }
    state_->accounts.limits.carry_over(change);
    state_->accounts.set_policy(std::move(policy));
    for (const Entry* entry : concerned) {
      state_->accounts.post(*entry, 1);
      if (entry->stored) {
        state_->runs.reprice(*state_->accounts.policy(), *entry->stored);
      }
    }
    ++state_->spend_revision;
  });
}

void Ledger::observe(WorkloadRecord record) {
  state_->write([&] { state_->observe(std::move(record)); });
}

void Ledger::reread(WorkloadRecord record) {
  state_->write([&] {
    const std::string key = record.key();
    const Entry* entry = state_->entries.find(key);
    if (entry != nullptr && entry->stored && entry->stored->resource_version == record.resource_version) {
      state_->observe(std::move(record));
    }
  });
}

void Ledger::forget(const std::string& key) {
  // Most objects that reach this call never were in the ledger, and must not wake the listener.
  if (const auto lock = state_->lock(); state_->entries.find(key) == nullptr) {
    state_->runs.forget(key);
    state_->dependencies.forget(key);
    state_->refresh_pod_group(state_->pod_groups.forget(key));
    return;
  }
  state_->write([&] { state_->forget(key); });
}

void Ledger::begin_list(const std::string& kind) {
  const auto lock = state_->lock();
  state_->list_begun[kind] = ++state_->list;
}

void Ledger::end_list(const std::string& kind) {
  state_->write([&] {
    const std::uint32_t list = state_->list_begun[kind];
    Strings gone;
    for (const auto& [key, entry] : state_->entries.all()) {
      if (entry.stored && entry.stored->kind == kind && entry.list < list) {
        gone.push_back(key);
      }
    }
    std::ranges::for_each(gone, [this](const std::string& key) { state_->forget(key); });
    state_->runs.forget_unlisted(kind, list);
    state_->dependencies.forget_unlisted(kind, list);
  });
}

Assessment Ledger::assess(const WorkloadRecord& record) const {
  const auto lock = state_->lock();
  return state_->assess(record);
}

ChargeResult Ledger::charge(ChargeRequest request) {
  const auto lock = state_->lock();
  return state_->charge(std::move(request), PendingFor::review);
}

ChargeResult Ledger::charge_release(WorkloadRecord held) {
  const auto lock = state_->lock();
  const Entry* entry = state_->entries.find(held.key());
  if (entry == nullptr || !entry->stored || entry->stored->resource_version != held.resource_version) {
    return {.grant = Grant::outdated};
  }
  const bool is_gated_pod = entry->covered && state_->entries.gated_pods().contains(entry);
  if (is_gated_pod) {
    held = *entry->stored;
  } else if (entry->counted() == nullptr || entry->counted()->state != WorkloadState::held) {
    return {.grant = Grant::outdated};
  } else if (held.is_sized_by_children()) {
    held.pods = entry->stored->pods;
  }
  held.state = WorkloadState::starting;
  held.held_since.reset();
  std::string replaces = held.resource_version;
  return state_->charge({.record = std::move(held), .replaces = std::move(replaces)}, PendingFor::release);
}

void Ledger::cancel_release(const std::string& key) {
  state_->write([&] {
    state_->edit(key, [](Entry& entry) {
      std::erase_if(entry.pending_charges,
                    [](const PendingCharge& pending) { return pending.purpose == PendingFor::release; });
    });
  });
}

RecordPtr Ledger::pending_release(const std::string& key, std::string_view resource_version) const {
  const auto lock = state_->lock();
  const PendingCharge* release = release_of(state_->entries.find(key), resource_version);
  return release == nullptr ? nullptr : release->record;
}

std::optional<SteadyTime> Ledger::last_unconfirmed_grant() const {
  const auto lock = state_->lock();
  std::optional<SteadyTime> last;
  for (const Entry* entry : state_->entries.with_grants()) {
    for (const PendingCharge& pending : entry->pending_charges) {
      if (pending.is_grant()) {
        last = std::max(last, std::optional(pending.expires - pending_charge_lifetime));
      }
    }
  }
  return last;
}

std::vector<Overdue> Ledger::overdue() const {
  const auto lock = state_->lock();
  const SteadyTime now = state_->clock.steady();
  std::vector<Overdue> late;
  for (const Entry* entry : state_->entries.with_grants()) {
    if (const PendingCharge& first =
            *std::ranges::min_element(entry->pending_charges, {}, &PendingCharge::expires);
        first.expires <= now) {
      late.push_back({.kind = first.record->kind, .ns = first.record->ns, .name = first.record->name});
    }
  }
  return late;
}

void Ledger::settle(const Overdue& overdue, const std::optional<WorkloadRecord>& found) {
  state_->write([&] {
    state_->edit(WorkloadRecord::key_of(overdue.kind, overdue.ns, overdue.name),
                 [&](Entry& entry) { settle_overdue_charges(entry, found, state_->clock.steady()); });
  });
}

std::string Ledger::charged_uid(const std::string& uid) const {
  const auto lock = state_->lock();
  return state_->entries.charged_uid(uid);
}

RecordPtr Ledger::charged_owner(const std::string& uid) const {
  const auto lock = state_->lock();
  return state_->charged_owner(uid);
}

RecordPtr Ledger::find(const std::string& key, const std::string& uid) const {
  const auto lock = state_->lock();
  const Entry* entry = state_->entries.find(key);
  return entry == nullptr ? nullptr : entry->version_of(uid);
}

bool Ledger::may_have_pods(const WorkloadRecord& version) const {
  const auto lock = state_->lock();
  const Entry* entry = state_->entries.find(version.key());
  if (entry == nullptr) {
    return false;
  }
  const auto has_started = [&version](const WorkloadRecord& record) {
    return record.uid == version.uid && (record.is_running() || record.state == WorkloadState::stopping);
  };
  const auto may_have_started = [&](const PendingCharge& pending) {
    return pending.replaces != version.resource_version &&
           (pending.purpose == PendingFor::release || has_started(*pending.record));
  };
  return (entry->stored && has_started(*entry->charged())) ||
         std::ranges::any_of(entry->pending_charges, may_have_started);
}

DependencyReport Ledger::dependencies_of(const WorkloadRecord& record) const {
  const auto lock = state_->lock();
  return state_->dependencies.report(record);
}

void Ledger::note_left_waiting(const std::vector<RecordPtr>& workloads) {
  for (const RecordPtr& workload : workloads) {
    const std::string key = workload->key();
    const auto lock = state_->lock();
    const Entry* known = state_->entries.find(key);
    if (known != nullptr && known->stored && known->stored->uid == workload->uid &&
        known->stored->state == WorkloadState::held && !known->stored->was_left_waiting) {
      auto record = std::make_shared<WorkloadRecord>(*known->stored);
      record->was_left_waiting = true;
      state_->entries.edit(key, [&record](Entry& entry) { entry.stored = std::move(record); });
    }
  }
}

LedgerSnapshot Ledger::snapshot() const {
  const auto lock = state_->lock();
  LedgerSnapshot snapshot{.policy = state_->accounts.policy(),
                          .time = state_->clock.now(),
                          .accounts = state_->accounts.limits.usage(),
                          .budgets = state_->accounts.budgets.usage(),
                          .next_expiry = state_->next_expiry(),
                          .dependencies = state_->dependencies.states()};
  state_->accounts.shares.advance(snapshot.time);
  snapshot.shares = state_->accounts.shares;
  snapshot.workloads.reserve(state_->entries.all().size());
  for (const auto& [key, entry] : state_->entries.all()) {
    if (RecordPtr shown = entry.counted() == nullptr ? nullptr : shown_record(state_->entries, entry)) {
      snapshot.workloads.push_back(std::move(shown));
    }
  }
  for (const Entry* pod : state_->entries.gated_pods()) {
    if (pod->covered && pod->as_child() == pod->stored && has_released_owner(state_->entries, *pod->stored)) {
      snapshot.pods_to_release.push_back(pod->stored);
    }
  }
  std::ranges::sort(snapshot.pods_to_release, [](const RecordPtr& one, const RecordPtr& other) {
    return arrived_before(*one, *other);
  });
  return snapshot;
}

LedgerCounts Ledger::counts() const {
  const auto lock = state_->lock();
  return state_->entries.counts();
}

}  // namespace queuegate
