#pragma once

#include <atomic>
#include <mutex>

#include "ownership/entries.hpp"
#include "queuegate/ledger/ledger.hpp"
#include "quota/accounts.hpp"
#include "quota/pending_charges.hpp"

namespace queuegate {

// All that the ledger's lock guards, and the steps that are taken under it.
class Ledger::State {
 public:
  State(PolicyPtr policy, const Clock& time_source)
      : clock(time_source), accounts(std::move(policy), time_source) {}

  // Runs a change under the lock, and then tells the listener.
  template <typename Change>
  void write(Change change) {
    {
      const std::scoped_lock lock(mutex);
      change();
    }
    if (listener) {
      listener();
    }
  }

  // Needs no lock, since a review asks three times.
  [[nodiscard]] bool ready() const { return clock.steady() < ready_until_.load(); }
  void set_current(bool current) { set_readiness(current, deadline_); }
  void open_until(SteadyTime deadline) { set_readiness(current_, deadline); }

  Assessment assess(const WorkloadRecord& record) {
    return accounts.assess_posted(record, entries.find(record.key()));
  }

  ChargeResult reserve(ChargeRequest request, bool is_release) {
    ChargeResult reserved;
    entries.edit(request.record.key(), [&](Entry& entry) {
      reserved.assessment = accounts.assess(request.record, &entry);
      const bool holds_nothing = accounts.policy()->settings.mode == Mode::warn;
      if (!holds_nothing && !reserved.assessment.admits(request.record)) {
        reserved.grant = Grant::no_room;
        return;
      }
      PendingCharge pending{.replaces = request.replaces,
                            .maker = maker_of(request),
                            .expires = clock.steady() + pending_charge_lifetime,
                            .is_release = is_release};
      pending.record = entries.keep(std::move(request.record));
      if (!add_pending_charge(entries, entry, std::move(pending))) {
        reserved.grant = Grant::too_many_pending_charges;
      }
    });
    return reserved;
  }

  // Replaces an entry's stored object; `change` may also settle its reservations.
  void store(const std::string& key, const std::function<void(Entry&)>& change) {
    const Rate before = running_rate(key);
    entries.edit(key, change);
    spend_revision += running_rate(key) == before ? 0 : 1;
  }

  void forget(const std::string& key) {
    store(key, [](Entry& entry) {
      if (const RecordPtr gone = std::exchange(entry.stored, nullptr)) {
        std::erase_if(entry.pending_charges,
                      [&gone](const PendingCharge& pending) { return pending.record->uid == gone->uid; });
      }
    });
  }

  // Some kinds record no start, and a resumed Job shows its earlier one until its controller has run.
  void settle_start(WorkloadRecord& record, const Entry& entry) const {
    const WorkloadRecord* before =
        entry.stored && entry.stored->uid == record.uid ? entry.stored.get() : nullptr;
    if (record.running && before != nullptr) {
      record.started = std::max(record.started, before->running ? before->started : accounts.now());
    } else if (record.running && !record.started) {
      record.started = accounts.now();
    }
  }

  const Clock& clock;
  std::mutex mutex;
  Accounts accounts;
  Entries entries{accounts};
  std::uint32_t list = 0;
  std::unordered_map<std::string, std::uint32_t> list_begun;
  // Of finished workloads, kept until the spend is restored.
  std::optional<std::unordered_map<std::string, Run>> finished_runs{std::in_place};
  std::uint64_t spend_revision = 0;
  std::function<void()> listener;

 private:
  void set_readiness(bool current, SteadyTime deadline) {
    current_ = current;
    deadline_ = deadline;
    ready_until_ = current ? deadline : SteadyTime::min();
  }

  [[nodiscard]] Rate running_rate(const std::string& key) const {
    const Entry* entry = entries.find(key);
    const auto run = entry != nullptr && entry->stored && entry->stored->running
                         ? accounts.run_of(*entry->stored)
                         : std::nullopt;
    return run ? run->rate : Rate();
  }

  bool current_ = true;
  SteadyTime deadline_ = SteadyTime::max();
  std::atomic<SteadyTime> ready_until_ = SteadyTime::max();
};

}  // namespace queuegate
