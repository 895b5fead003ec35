#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/ledger/quota/charges.hpp"
#include "queuegate/ledger/spend/balance.hpp"
#include "queuegate/ledger/workload_record.hpp"

namespace queuegate {

// A limit that the workload would pass.
struct Excess {
  Charge charge;
  std::string resource;
  // By the others.
  Quantity used;
  // It would fit without the reservations and the workloads being deleted.
  bool temporary = false;
};

// A period of the budget that the workload would overdraw.
struct Shortfall {
  Bill bill;
  BudgetPeriod period;
  Money cost;
  bool temporary = false;
};

// How a workload stands against the others. Limits that wait are judged as if it started now.
struct Assessment {
  // Keeps the pointers in the charges alive.
  PolicyPtr policy;
  std::vector<Excess> excesses;
  std::vector<Shortfall> shortfalls;
  // Why the spend of its account is not known; empty if it is.
  std::string unknown_spend;

  [[nodiscard]] bool has_room() const;
  // Whether it may be stored: what makes others wait stops only a workload that is released.
  [[nodiscard]] bool admits(const WorkloadRecord& record) const;
};

enum class Grant : std::uint8_t { granted, no_room, not_ready, too_many_pending_charges, outdated };

struct ChargeResult {
  Grant grant = Grant::granted;
  Assessment assessment;
};

struct ChargeRequest {
  WorkloadRecord record;
  // For an update, the resourceVersion that it replaces; empty for a create.
  std::string replaces;
  // The controller's ownerReference, for a child that it makes: it may retry under ever new names.
  std::string maker_uid;
};

// A reservation whose time is up, to be settled after a GET.
struct Overdue {
  std::string kind;
  std::string ns;
  std::string name;
};

struct AccountUsage {
  // Its `amount` has no meaning here.
  Charge charge;
  Resources used;
};

struct BudgetUsage {
  Bill bill;
  // For each window the current period, then the next if it has one.
  std::vector<BudgetPeriod> periods;
};

struct LedgerSnapshot {
  PolicyPtr policy;
  Time time;
  // The stored workloads that count by themselves. One with a pending release is shown released.
  std::vector<RecordPtr> workloads;
  // With reservations, by Charge::account. Accounts at 0 may be absent.
  std::unordered_map<std::string, AccountUsage> accounts;
  // By Bill::account(), for every account that has spend or a workload, held ones too.
  std::unordered_map<std::string, BudgetUsage> budgets;
};

struct LedgerCounts {
  std::size_t objects = 0;
  std::size_t pending_charges = 0;
  std::size_t held = 0;
};

inline constexpr Seconds pending_charge_lifetime{35};

// What every unfinished workload holds, and what was granted but is not yet seen stored. Safe to share
// between threads. Only the calls that say so take time that grows with the number of workloads.
class Ledger {
 public:
  // Starts current and open, as an offline one needs; a server closes it first.
  Ledger(PolicyPtr policy, const Clock& clock);
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;
  ~Ledger();

  [[nodiscard]] PolicyPtr policy() const;
  // Rebuilds every account, in linear time.
  void set_policy(PolicyPtr policy);

  // It grants only while it is current and the deadline, which a Lease moves, has not passed.
  void set_current(bool current);
  void open_until(SteadyTime deadline);
  [[nodiscard]] bool ready() const;

  // A stored object, finished ones included: it confirms reservations.
  void observe(WorkloadRecord record);
  void forget(const std::string& key);
  // Forgets, in linear time, the objects of the kind that were not observed between the two calls.
  void begin_list(const std::string& kind);
  void end_list(const std::string& kind);
  // Forgets everything, as a replica does that loses its Lease.
  void clear();
  // Called after a change, outside the lock, on the thread that made it. Set it before sharing the ledger.
  void on_change(std::function<void()> listener);

  [[nodiscard]] Assessment assess(const WorkloadRecord& record) const;
  // Checks and reserves in one step, on all accounts or none.
  ChargeResult reserve(ChargeRequest request, bool dry_run);

  // `released` is a held workload's facts as they will be, with the resourceVersion that is held.
  ChargeResult reserve_release(WorkloadRecord released);
  // After an answer that proves that the release was not stored.
  void cancel_release(const std::string& key);
  // The release that was reserved for this version, if any.
  [[nodiscard]] RecordPtr pending_release(const std::string& key, std::string_view resource_version) const;

  // When the newest reservation was granted; nothing if there is none.
  [[nodiscard]] std::optional<SteadyTime> last_unconfirmed_grant() const;
  [[nodiscard]] std::vector<Overdue> overdue() const;
  // With what the GET found, if anything. A reservation stays if the watch has yet to bring that object.
  void settle(const Overdue& overdue, const std::optional<WorkloadRecord>& found);

  // Whether children of this uid are charged through it.
  [[nodiscard]] bool is_charged_owner(const std::string& uid) const;
  // The uid of the workload that is charged for this one: its own, or an ancestor's. Empty if unknown.
  [[nodiscard]] std::string charged_uid(const std::string& uid) const;

  // Once, after the first lists. Time since a checkpoint is charged by the listed workloads' own start
  // and end, and at the rest of the checkpoint's rate.
  void restore_spend(const std::vector<SpendCheckpoint>& checkpoints);
  // Names the damaged checkpoint that holds an account, or gives "". Such an account grants nothing.
  void set_unknown_spend(std::function<std::string(const std::string& account)> reason);
  // Linear in the accounts.
  [[nodiscard]] SpendCheckpoint spend() const;
  // Grows when a priced workload starts or ends.
  [[nodiscard]] std::uint64_t spend_revision() const;

  // Linear.
  [[nodiscard]] LedgerSnapshot snapshot() const;
  [[nodiscard]] LedgerCounts counts() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace queuegate
