#pragma once

#include <deque>
#include <mutex>

#include "accounts.hpp"
#include "line/dependencies.hpp"
#include "ownership/entries.hpp"
#include "ownership/pod_groups.hpp"
#include "spend/runs.hpp"

namespace queuegate {

// All that the ledger's lock guards, and the steps that change more than one part of it.
class LedgerState {
 public:
  LedgerState(PolicyPtr policy, const Clock& time_source)
      : clock(time_source), accounts(std::move(policy), time_source) {}

  // Takes the lock, and drops the charges of stopped workloads whose time is up.
  [[nodiscard]] std::unique_lock<std::mutex> lock();

  // Runs a change under the lock, and then tells the listener.
  template <typename Change>
  void write(Change change) {
    {
      const auto held = lock();
      change();
    }
    if (listener) {
      listener();
    }
  }

  // The rest needs the lock.

  void observe(WorkloadRecord record);
  void forget(const std::string& key);
  // Like Entries::edit, and also keeps the record of the object's pod group up to date.
  void edit(const std::string& key, const std::function<void(Entry&)>& change);
  void refresh_pod_group(const std::string& uid);
  [[nodiscard]] RecordPtr charged_owner(const std::string& uid) const;
  Assessment assess(const WorkloadRecord& record);
  ChargeResult charge(ChargeRequest request, PendingFor purpose);
  [[nodiscard]] std::optional<Time> next_expiry() const;

  const Clock& clock;
  Accounts accounts;
  Entries entries{accounts};
  PodGroups pod_groups;
  Dependencies dependencies{entries, accounts};
  Runs runs{accounts.budgets, accounts.meter};
  // Lists are numbered across all kinds. The map has the latest list of each kind.
  std::uint32_t list = 0;
  std::unordered_map<std::string, std::uint32_t> list_begun;
  std::uint64_t spend_revision = 0;
  std::function<void()> listener;
  // Is held during a whole change of policy, and is taken before the lock.
  std::mutex policy_mutex;

 private:
  struct Test {
    Assessment assessment;
    bool is_admitted = false;
    // False for a child that its owner's charge has a place for.
    bool adds_to_owner = true;
  };

  // Tests a workload, or the owner of a child as that owner would be with the child.
  Test test(const WorkloadRecord& record);
  void store(const std::string& key, const std::function<void(Entry&)>& change);
  void charge_unseen_pods(Entry& entry, const WorkloadRecord* next);
  void keep_charge_for_unseen_pods(Entry& entry, const RecordPtr& charged);

  std::mutex mutex_;
  // The keys of entries with a charge for unseen pods, in the order in which those charges expire.
  std::deque<std::pair<SteadyTime, std::string>> expiries_;
};

}  // namespace queuegate
