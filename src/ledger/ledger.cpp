#include "queuegate/ledger/ledger.hpp"

#include <algorithm>
#include <mutex>

#include "quota/pending_charges.hpp"
#include "state.hpp"

namespace queuegate {

Ledger::Ledger(PolicyPtr policy, const Clock& clock)
    : books_(std::make_unique<Books>(std::move(policy), clock)) {}
Ledger::~Ledger() = default;

PolicyPtr Ledger::policy() const {
  const std::scoped_lock lock(books_->mutex);
  return books_->accounts.policy();
}

void Ledger::set_policy(PolicyPtr policy) {
  books_->write([&] {
    const auto post_all = [this](int sign) {
      for (const auto& [key, entry] : books_->entries.all()) {
        books_->accounts.post(entry, sign);
      }
    };
    post_all(-1);
    books_->accounts.set_policy(std::move(policy));
    post_all(1);
    ++books_->spend_revision;
  });
}

void Ledger::set_current(bool current) {
  books_->write([&] { books_->set_current(current); });
}

void Ledger::open_until(SteadyTime deadline) {
  books_->write([&] { books_->open_until(deadline); });
}

bool Ledger::ready() const { return books_->ready(); }

void Ledger::observe(Facts facts) {
  books_->write([&] {
    if (facts.finished && facts.owner_uid.empty() && books_->finished_runs) {
      if (auto run = books_->accounts.run_of(facts)) {
        books_->finished_runs->insert_or_assign(facts.uid, std::move(*run));
      }
    }
    books_->store(facts.key(), [&](Entry& entry) {
      confirm_reservations(entry, facts);
      books_->settle_start(facts, entry);
      entry.stored = facts.finished ? nullptr : books_->entries.keep(std::move(facts));
      entry.list = books_->list;
    });
  });
}

void Ledger::forget(const std::string& key) {
  // Most objects that reach this call never were in the ledger, and must not wake the listener.
  if (const std::scoped_lock lock(books_->mutex); books_->entries.find(key) == nullptr) {
    return;
  }
  books_->write([&] { books_->forget(key); });
}

void Ledger::begin_list(const std::string& kind) {
  const std::scoped_lock lock(books_->mutex);
  books_->list_begun[kind] = ++books_->list;
}

void Ledger::end_list(const std::string& kind) {
  books_->write([&] {
    Strings gone;
    for (const auto& [key, entry] : books_->entries.all()) {
      if (entry.stored && entry.stored->kind == kind && entry.list < books_->list_begun[kind]) {
        gone.push_back(key);
      }
    }
    std::ranges::for_each(gone, [this](const std::string& key) { books_->forget(key); });
  });
}

void Ledger::clear() {
  books_->write([&] {
    while (!books_->entries.all().empty()) {
      books_->entries.edit(std::string(books_->entries.all().begin()->first),
                           [](Entry& entry) { entry = {}; });
    }
    books_->accounts.forget_spend();
    books_->finished_runs.emplace();
  });
}

void Ledger::on_change(std::function<void()> listener) { books_->listener = std::move(listener); }

Assessment Ledger::assess(const Facts& facts) const {
  const std::scoped_lock lock(books_->mutex);
  return books_->assess(facts);
}

Reserved Ledger::reserve(Claim claim, bool dry_run) {
  const std::scoped_lock lock(books_->mutex);
  if (!books_->ready()) {
    return {.grant = Grant::not_ready};
  }
  if (!dry_run) {
    return books_->reserve(std::move(claim), false);
  }
  Assessment assessment = books_->assess(claim.facts);
  return {.grant = assessment.admits(claim.facts) ? Grant::granted : Grant::no_room,
          .assessment = std::move(assessment)};
}

Reserved Ledger::reserve_release(Facts released) {
  const std::scoped_lock lock(books_->mutex);
  if (!books_->ready()) {
    return {.grant = Grant::not_ready};
  }
  const Entry* entry = books_->entries.find(released.key());
  if (entry == nullptr || !entry->stored || !entry->stored->held_since ||
      entry->stored->resource_version != released.resource_version) {
    return {.grant = Grant::outdated};
  }
  released.released = true;
  released.held_since.reset();
  std::string replaces = released.resource_version;
  return books_->reserve({.facts = std::move(released), .replaces = std::move(replaces)}, true);
}

void Ledger::cancel_release(const std::string& key) {
  books_->write([&] {
    books_->entries.edit(key, [](Entry& entry) {
      std::erase_if(entry.reservations,
                    [](const Reservation& reservation) { return reservation.is_release; });
    });
  });
}

FactsPtr Ledger::pending_release(const std::string& key, std::string_view resource_version) const {
  const std::scoped_lock lock(books_->mutex);
  const Reservation* release = release_of(books_->entries.find(key), resource_version);
  return release == nullptr ? nullptr : release->facts;
}

std::optional<SteadyTime> Ledger::last_unconfirmed_grant() const {
  const std::scoped_lock lock(books_->mutex);
  std::optional<SteadyTime> last;
  for (const Entry* entry : books_->entries.reserved()) {
    for (const Reservation& reservation : entry->reservations) {
      last = std::max(last, std::optional(reservation.expires - reservation_lifetime));
    }
  }
  return last;
}

std::vector<Overdue> Ledger::overdue() const {
  const std::scoped_lock lock(books_->mutex);
  const SteadyTime now = books_->clock.steady();
  std::vector<Overdue> late;
  for (const Entry* entry : books_->entries.reserved()) {
    if (const Reservation& first = *std::ranges::min_element(entry->reservations, {}, &Reservation::expires);
        first.expires <= now) {
      late.push_back({.kind = first.facts->kind, .ns = first.facts->ns, .name = first.facts->name});
    }
  }
  return late;
}

void Ledger::settle(const Overdue& overdue, const std::optional<Facts>& found) {
  books_->write([&] {
    const SteadyTime now = books_->clock.steady();
    books_->entries.edit(Facts::key_of(overdue.kind, overdue.ns, overdue.name), [&](Entry& entry) {
      const bool watch_is_behind =
          found && !found->finished &&
          (!entry.stored || entry.stored->resource_version != found->resource_version);
      for (Reservation& reservation : entry.reservations) {
        if (watch_is_behind && reservation.expires <= now) {
          reservation.expires = now + Seconds{2};
        }
      }
      std::erase_if(entry.reservations,
                    [now](const Reservation& reservation) { return reservation.expires <= now; });
    });
  });
}

bool Ledger::covers(const std::string& uid) const {
  const std::scoped_lock lock(books_->mutex);
  return books_->entries.covering(uid) != nullptr;
}

std::string Ledger::charged_uid(const std::string& uid) const {
  constexpr int most_generations = 8;
  const std::scoped_lock lock(books_->mutex);
  const std::string* charged = &uid;
  for (int generation = 0; generation < most_generations; ++generation) {
    const Entry* entry = books_->entries.covering(*charged);
    if (entry == nullptr || !entry->covered) {
      return entry == nullptr ? "" : *charged;
    }
    charged = &entry->stored->owner_uid;
  }
  return "";
}

void Ledger::restore_spend(const std::vector<SpendCheckpoint>& checkpoints) {
  books_->write([&] {
    std::vector<Run> runs;
    if (auto finished = std::exchange(books_->finished_runs, std::nullopt)) {
      std::ranges::transform(*finished, std::back_inserter(runs),
                             [](auto& item) { return std::move(item.second); });
    }
    for (const auto& [key, entry] : books_->entries.all()) {
      if (auto run = entry.counted() == nullptr ? std::nullopt : books_->accounts.run_of(*entry.stored)) {
        runs.push_back(std::move(*run));
      }
    }
    books_->accounts.restore(checkpoints, runs);
    ++books_->spend_revision;
  });
}

void Ledger::set_unknown_spend(std::function<std::string(const std::string& account)> reason) {
  books_->write([&] { books_->accounts.unknown_spend = std::move(reason); });
}

SpendCheckpoint Ledger::spend() const {
  const std::scoped_lock lock(books_->mutex);
  return books_->accounts.checkpoint();
}

std::uint64_t Ledger::spend_revision() const {
  const std::scoped_lock lock(books_->mutex);
  return books_->spend_revision;
}

LedgerSnapshot Ledger::snapshot() const {
  const std::scoped_lock lock(books_->mutex);
  LedgerSnapshot snapshot{.time = books_->clock.now()};
  books_->accounts.describe(snapshot);
  snapshot.workloads.reserve(books_->entries.all().size());
  for (const auto& [key, entry] : books_->entries.all()) {
    if (entry.counted() != nullptr) {
      const Reservation* release = release_of(&entry, entry.stored->resource_version);
      snapshot.workloads.push_back(release == nullptr ? entry.stored : release->facts);
    }
  }
  return snapshot;
}

LedgerCounts Ledger::counts() const {
  const std::scoped_lock lock(books_->mutex);
  return books_->entries.counts();
}

}  // namespace queuegate
