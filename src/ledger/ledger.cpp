#include "queuegate/ledger/ledger.hpp"

#include <algorithm>
#include <mutex>

#include "quota/pending_charges.hpp"
#include "state.hpp"

namespace queuegate {

Ledger::Ledger(PolicyPtr policy, const Clock& clock)
    : state_(std::make_unique<State>(std::move(policy), clock)) {}
Ledger::~Ledger() = default;

PolicyPtr Ledger::policy() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->accounts.policy();
}

void Ledger::set_policy(PolicyPtr policy) {
  state_->write([&] {
    const auto post_all = [this](int sign) {
      for (const auto& [key, entry] : state_->entries.all()) {
        state_->accounts.post(entry, sign);
      }
    };
    post_all(-1);
    state_->accounts.set_policy(std::move(policy));
    post_all(1);
    ++state_->spend_revision;
  });
}

void Ledger::set_current(bool current) {
  state_->write([&] { state_->set_current(current); });
}

void Ledger::open_until(SteadyTime deadline) {
  state_->write([&] { state_->open_until(deadline); });
}

bool Ledger::ready() const { return state_->ready(); }

void Ledger::observe(WorkloadRecord record) {
  state_->write([&] {
    if (record.finished && record.owner_uid.empty() && state_->finished_runs) {
      if (auto run = state_->accounts.run_of(record)) {
        state_->finished_runs->insert_or_assign(record.uid, std::move(*run));
      }
    }
    state_->store(record.key(), [&](Entry& entry) {
      confirm_pending_charges(entry, record);
      state_->settle_start(record, entry);
      entry.stored = record.finished ? nullptr : state_->entries.keep(std::move(record));
      entry.list = state_->list;
    });
  });
}

void Ledger::forget(const std::string& key) {
  // Most objects that reach this call never were in the ledger, and must not wake the listener.
  if (const std::scoped_lock lock(state_->mutex); state_->entries.find(key) == nullptr) {
    return;
  }
  state_->write([&] { state_->forget(key); });
}

void Ledger::begin_list(const std::string& kind) {
  const std::scoped_lock lock(state_->mutex);
  state_->list_begun[kind] = ++state_->list;
}

void Ledger::end_list(const std::string& kind) {
  state_->write([&] {
    Strings gone;
    for (const auto& [key, entry] : state_->entries.all()) {
      if (entry.stored && entry.stored->kind == kind && entry.list < state_->list_begun[kind]) {
        gone.push_back(key);
      }
    }
    std::ranges::for_each(gone, [this](const std::string& key) { state_->forget(key); });
  });
}

void Ledger::clear() {
  state_->write([&] {
    while (!state_->entries.all().empty()) {
      state_->entries.edit(std::string(state_->entries.all().begin()->first),
                           [](Entry& entry) { entry = {}; });
    }
    state_->accounts.forget_spend();
    state_->finished_runs.emplace();
  });
}

void Ledger::on_change(std::function<void()> listener) { state_->listener = std::move(listener); }

Assessment Ledger::assess(const WorkloadRecord& record) const {
  const std::scoped_lock lock(state_->mutex);
  return state_->assess(record);
}

ChargeResult Ledger::reserve(ChargeRequest request, bool dry_run) {
  const std::scoped_lock lock(state_->mutex);
  if (!state_->ready()) {
    return {.grant = Grant::not_ready};
  }
  if (!dry_run) {
    return state_->reserve(std::move(request), false);
  }
  Assessment assessment = state_->assess(request.record);
  return {.grant = assessment.admits(request.record) ? Grant::granted : Grant::no_room,
          .assessment = std::move(assessment)};
}

ChargeResult Ledger::reserve_release(WorkloadRecord released) {
  const std::scoped_lock lock(state_->mutex);
  if (!state_->ready()) {
    return {.grant = Grant::not_ready};
  }
  const Entry* entry = state_->entries.find(released.key());
  if (entry == nullptr || !entry->stored || !entry->stored->held_since ||
      entry->stored->resource_version != released.resource_version) {
    return {.grant = Grant::outdated};
  }
  released.released = true;
  released.held_since.reset();
  std::string replaces = released.resource_version;
  return state_->reserve({.record = std::move(released), .replaces = std::move(replaces)}, true);
}

void Ledger::cancel_release(const std::string& key) {
  state_->write([&] {
    state_->entries.edit(key, [](Entry& entry) {
      std::erase_if(entry.pending_charges, [](const PendingCharge& pending) { return pending.is_release; });
    });
  });
}

RecordPtr Ledger::pending_release(const std::string& key, std::string_view resource_version) const {
  const std::scoped_lock lock(state_->mutex);
  const PendingCharge* release = release_of(state_->entries.find(key), resource_version);
  return release == nullptr ? nullptr : release->record;
}

std::optional<SteadyTime> Ledger::last_unconfirmed_grant() const {
  const std::scoped_lock lock(state_->mutex);
  std::optional<SteadyTime> last;
  for (const Entry* entry : state_->entries.reserved()) {
    for (const PendingCharge& pending : entry->pending_charges) {
      last = std::max(last, std::optional(pending.expires - pending_charge_lifetime));
    }
  }
  return last;
}

std::vector<Overdue> Ledger::overdue() const {
  const std::scoped_lock lock(state_->mutex);
  const SteadyTime now = state_->clock.steady();
  std::vector<Overdue> late;
  for (const Entry* entry : state_->entries.reserved()) {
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
    const SteadyTime now = state_->clock.steady();
    state_->entries.edit(WorkloadRecord::key_of(overdue.kind, overdue.ns, overdue.name), [&](Entry& entry) {
      const bool watch_is_behind =
          found && !found->finished &&
          (!entry.stored || entry.stored->resource_version != found->resource_version);
      for (PendingCharge& pending : entry.pending_charges) {
        if (watch_is_behind && pending.expires <= now) {
          pending.expires = now + Seconds{2};
        }
      }
      std::erase_if(entry.pending_charges,
                    [now](const PendingCharge& pending) { return pending.expires <= now; });
    });
  });
}

bool Ledger::is_charged_owner(const std::string& uid) const {
  const std::scoped_lock lock(state_->mutex);
  return state_->entries.covering(uid) != nullptr;
}

std::string Ledger::charged_uid(const std::string& uid) const {
  constexpr int most_generations = 8;
  const std::scoped_lock lock(state_->mutex);
  const std::string* charged = &uid;
  for (int generation = 0; generation < most_generations; ++generation) {
    const Entry* entry = state_->entries.covering(*charged);
    if (entry == nullptr || !entry->covered) {
      return entry == nullptr ? "" : *charged;
    }
    charged = &entry->stored->owner_uid;
  }
  return "";
}

void Ledger::restore_spend(const std::vector<SpendCheckpoint>& checkpoints) {
  state_->write([&] {
    std::vector<Run> runs;
    if (auto finished = std::exchange(state_->finished_runs, std::nullopt)) {
      std::ranges::transform(*finished, std::back_inserter(runs),
                             [](auto& item) { return std::move(item.second); });
    }
    for (const auto& [key, entry] : state_->entries.all()) {
      if (auto run = entry.counted() == nullptr ? std::nullopt : state_->accounts.run_of(*entry.stored)) {
        runs.push_back(std::move(*run));
      }
    }
    state_->accounts.restore(checkpoints, runs);
    ++state_->spend_revision;
  });
}

void Ledger::set_unknown_spend(std::function<std::string(const std::string& account)> reason) {
  state_->write([&] { state_->accounts.unknown_spend = std::move(reason); });
}

SpendCheckpoint Ledger::spend() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->accounts.checkpoint();
}

std::uint64_t Ledger::spend_revision() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->spend_revision;
}

LedgerSnapshot Ledger::snapshot() const {
  const std::scoped_lock lock(state_->mutex);
  LedgerSnapshot snapshot{.time = state_->clock.now()};
  state_->accounts.describe(snapshot);
  snapshot.workloads.reserve(state_->entries.all().size());
  for (const auto& [key, entry] : state_->entries.all()) {
    if (entry.counted() != nullptr) {
      const PendingCharge* release = release_of(&entry, entry.stored->resource_version);
      snapshot.workloads.push_back(release == nullptr ? entry.stored : release->record);
    }
  }
  return snapshot;
}

LedgerCounts Ledger::counts() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->entries.counts();
}

}  // namespace queuegate
