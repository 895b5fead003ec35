#include "state.hpp"

#include <algorithm>

#include "quota/pending_charges.hpp"

namespace queuegate {
namespace {

// Some kinds record no start, and a resumed Job shows its earlier start until its controller has run.
void assume_start(WorkloadRecord& record, const Entry& entry, Time now) {
  const WorkloadRecord* before =
      entry.stored && entry.stored->uid == record.uid ? entry.stored.get() : nullptr;
  if (record.is_running() && before != nullptr) {
    record.started = std::max(record.started, before->is_running() ? before->started : now);
  } else if (record.is_running() && !record.started) {
    record.started = now;
  }
}

// A decision reads a member of a pod group as if it were the whole group.
void reduce_to_member(WorkloadRecord& record) {
  if (record.group_size > 0) {
    record.pods.edit().front().count = 1;
  }
}

Runs::Past past_of(const Entry* entry, const std::string& uid) {
  if (entry == nullptr) {
    return Runs::Past::unknown;
  }
  if (entry->stored && entry->stored->uid == uid && !entry->stored->owner_uid.empty()) {
    return Runs::Past::counts_from_now;
  }
  const auto is_own = [&uid](const PendingCharge& pending) { return pending.record->uid == uid; };
  const auto grant = std::ranges::find_if(entry->pending_charges, is_own);
  if (grant == entry->pending_charges.end()) {
    return Runs::Past::unknown;
  }
  // An update of a workload that the ledger does not have gives the workload its first queue.
  return entry->stored || grant->replaces.empty() ? Runs::Past::granted : Runs::Past::counts_from_now;
}

// The pods show that an earlier create of the name was stored. If that workload has been deleted unseen,
// `created` would share its entry. An entry counts once, so the earlier workload's pods would go uncounted.
bool may_hide_pods(const Entries& entries, const WorkloadRecord& created) {
  const Entry* entry = entries.find(created.key());
  return entry != nullptr && !entry->stored &&
         std::ranges::any_of(entry->pending_charges, [&](const PendingCharge& pending) {
           return pending.is_grant() && !entries.pods_of(pending.record->uid).empty();
         });
}

}  // namespace

std::unique_lock<std::mutex> LedgerState::lock() {
  std::unique_lock held(mutex_);
  for (; !expiries_.empty() && expiries_.front().first <= clock.steady(); expiries_.pop_front()) {
    entries.edit(expiries_.front().second, [this](Entry& entry) {
      std::erase_if(entry.pending_charges, [this](const PendingCharge& pending) {
        return pending.purpose == PendingFor::unseen_pods && pending.expires <= expiries_.front().first;
      });
    });
  }
  return held;
}

std::optional<Time> LedgerState::next_expiry() const {
  if (expiries_.empty()) {
    return std::nullopt;
  }
  return clock.now() + std::chrono::ceil<Time::duration>(expiries_.front().first - clock.steady());
}

void LedgerState::observe(WorkloadRecord record) {
  const std::string key = record.key();
  reduce_to_member(record);
  const std::string group_uid = record.group_size > 0 && record.is_finished() ? record.owner_uid : "";
  if (record.group_size > 0) {
    pod_groups.note(record);
  }
  if (runs.observe(*accounts.policy(), record, past_of(entries.find(key), record.uid), list)) {
    ++spend_revision;
  }
  dependencies.observe(record, list);
  store(key, [&](Entry& entry) {
    const RecordPtr granted = entry.version_of(record.uid);
    confirm_pending_charges(entry, record);
    // A LimitRange may have changed since the grant, and the workload's pods have the size from before.
    if (granted && granted != entry.stored && granted->is_released() && granted->owner_uid.empty() &&
        !record.is_finished() && !has_same_requests(granted->pods, record.pods)) {
      keep_charge_for_unseen_pods(entry, granted);
    }
    record.was_left_waiting = record.state == WorkloadState::held && entry.stored &&
                              entry.stored->uid == record.uid && entry.stored->was_left_waiting;
    assume_start(record, entry, accounts.budgets.now());
    charge_unseen_pods(entry, &record);
    entry.stored = record.is_finished() ? nullptr : entries.keep(std::move(record));
    entry.list = list;
  });
  refresh_pod_group(group_uid);
}

void LedgerState::forget(const std::string& key) {
  runs.forget(key);
  dependencies.forget(key);
  refresh_pod_group(pod_groups.forget(key));
  std::vector<PendingCharge> unseen;
  store(key, [&](Entry& entry) {
    if (entry.stored) {
      std::erase_if(entry.pending_charges, [&entry](const PendingCharge& pending) {
        return pending.record->uid == entry.stored->uid && pending.purpose != PendingFor::unseen_pods;
      });
      charge_unseen_pods(entry, nullptr);
      entry.stored = nullptr;
      std::erase_if(entry.pending_charges, [&unseen](const PendingCharge& pending) {
        if (!pending.is_grant()) {
          unseen.push_back(pending);
        }
        return !pending.is_grant();
      });
    }
  });
  // An entry counts once, so the pods move to an entry of their own before a new workload takes the name.
  for (PendingCharge& pending : unseen) {
    const std::string own_key = key + "/" + pending.record->uid;
    pending.expires = clock.steady() + pod_watch_lag;
    expiries_.emplace_back(pending.expires, own_key);
    entries.edit(own_key, [&pending](Entry& entry) { entry.pending_charges.push_back(std::move(pending)); });
  }
}

void LedgerState::store(const std::string& key, const std::function<void(Entry&)>& change) {
  const auto stored = [&] {
    const Entry* entry = entries.find(key);
    return entry == nullptr ? nullptr : entry->stored;
  };
  const auto running_rates = [this](const RecordPtr& record) {
    const auto run = record && record->is_running() ? run_of(*accounts.policy(), *record) : std::nullopt;
    return run ? run->rates : std::vector<AccountRate>();
  };
  const RecordPtr before = stored();
  edit(key, change);
  const RecordPtr after = stored();
  spend_revision += running_rates(after) == running_rates(before) ? 0 : 1;
  if (before && (!after || after->uid != before->uid)) {
    accounts.meter.forget(before->uid);
  }
}

// A running workload that is suspended, scaled down or deleted leaves pods behind, which are charged until
// they end. Pods come by a watch of their own, so the ledger may not have seen them yet. The workload's old
// charge then stands in for them, for as long as that watch may lag.
void LedgerState::charge_unseen_pods(Entry& entry, const WorkloadRecord* next) {
  const WorkloadRecord* before = entry.counted();
  if (before == nullptr || (!before->is_running() && before->state != WorkloadState::stopping)) {
    return;
  }
  const bool is_gone = next == nullptr || next->uid != before->uid;
  const bool was_cut = is_gone || (next->generation != before->generation && !next->is_finished() &&
                                   (!next->is_released() || next->pod_count() < before->pod_count()));
  // A new LimitRange changes the size of a workload's future pods alone.
  const bool was_resized =
      !is_gone && !next->is_finished() && !has_same_requests(entry.stored->pods, next->pods);
  if (was_cut || was_resized) {
    keep_charge_for_unseen_pods(entry, entry.charged());
  }
}

void LedgerState::keep_charge_for_unseen_pods(Entry& entry, const RecordPtr& charged) {
  if (charged->kind == "Pod" || charged->role == RecordRole::pod_group ||
      pod_count(entries.pods_of(charged->uid)) >= charged->pod_count()) {
    return;
  }
  const SteadyTime expires = clock.steady() + pod_watch_lag;
  entry.pending_charges.push_back(
      {.record = charged, .expires = expires, .purpose = PendingFor::unseen_pods});
  expiries_.emplace_back(expires, charged->key());
}

Assessment LedgerState::assess(const WorkloadRecord& record) {
  if (record.group_size == 0) {
    return test(record).assessment;
  }
  WorkloadRecord member = record;
  reduce_to_member(member);
  return test(member).assessment;
}

ChargeResult LedgerState::charge(ChargeRequest request, PendingFor purpose) {
  reduce_to_member(request.record);
  // Two members of a new pod group may have been routed to different queues at the same moment.
  if (const RecordPtr group =
          request.record.group_size > 0 ? charged_owner(request.record.owner_uid) : nullptr;
      group && group->queue != request.record.queue) {
    return {.grant = Grant::outdated};
  }
  // A pending charge is soon confirmed, so sharing its record's memory would not be worth the time.
  const auto record = std::make_shared<const WorkloadRecord>(std::move(request.record));
  dependencies.add_dependent(*record);
  accounts.expect(record);
  Test tested = test(*record);
  ChargeResult result{.assessment = std::move(tested.assessment)};
  const bool is_enforced = accounts.policy()->settings.mode == Mode::enforce;
  if (is_enforced && !tested.is_admitted) {
    result.grant = Grant::no_room;
    return result;
  }
  if (is_enforced && result.assessment.depends_on_usage && request.replaces.empty() &&
      may_hide_pods(entries, *record)) {
    result.grant = Grant::outdated;
    return result;
  }
  // An operator makes all the pods of a workload at once, and its cap is only for what it adds.
  const std::string_view maker_uid = tested.adds_to_owner ? std::string_view(request.maker_uid) : "";
  edit(record->key(), [&](Entry& entry) {
    PendingCharge pending{.record = record,
                          .replaces = request.replaces,
                          .maker = maker_of(*record, maker_uid),
                          .expires = clock.steady() + pending_charge_lifetime,
                          .purpose = purpose};
    if (!add_pending_charge(entries, entry, std::move(pending))) {
      result.grant = Grant::too_many_pending_charges;
    }
  });
  return result;
}

}  // namespace queuegate
