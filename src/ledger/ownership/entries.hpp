#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "accounts.hpp"
#include "ownership/entry.hpp"
#include "ownership/real_pods.hpp"
#include "queuegate/base/runtime/recent_values.hpp"
#include "queuegate/ledger/ledger.hpp"

namespace queuegate {

// The entries by key, and who owns whom. Every entry is kept posted to the accounts.
//
// A child is "covered" while the ledger has its owner: the child then adds nothing to the accounts itself,
// and its pods count among the owner's real pods. When the owner is deleted or finishes, the child counts by
// itself again. The watches may bring owners and children in any order.
class Entries {
 public:
  explicit Entries(Accounts& accounts) : accounts_(accounts) {}

  [[nodiscard]] const Entry* find(const std::string& key) const;
  // This is the only way to change an entry. The entry is made if it is absent, and dropped if it is left
  // empty. While `change` runs, the entry is off the accounts.
  void edit(const std::string& key, const std::function<void(Entry&)>& change);

  // See Ledger::charged_uid.
  [[nodiscard]] std::string charged_uid(const std::string& uid) const;
  // The entry through which the children of this uid are charged, or null.
  [[nodiscard]] const Entry* owner_entry(const std::string& uid) const { return covering(uid); }
  // The covered pods below the object, at any depth. Pods that still have the scheduling gate are left out.
  [[nodiscard]] const RealPods& pods_of(const std::string& uid) const;
  // The entries that name this uid as their owner, but for Kueue's Workloads.
  [[nodiscard]] const std::unordered_set<Entry*>& children_of(const std::string& uid) const;
  // The record as it must be charged, or null if the objects below it change nothing. With `supposed`, the
  // answer is what it would be if the ledger had that descendant too, or that version of it.
  [[nodiscard]] RecordPtr with_descendants(const WorkloadRecord& record,
                                           const WorkloadRecord* supposed = nullptr) const;

  [[nodiscard]] const std::unordered_map<std::string, Entry>& all() const { return entries_; }
  [[nodiscard]] const std::unordered_set<const Entry*>& with_grants() const { return with_grants_; }
  // The stored Pods that have an owner and the scheduling gate.
  [[nodiscard]] const std::unordered_set<const Entry*>& gated_pods() const { return gated_pods_; }
  [[nodiscard]] std::size_t pending_charges_of(const std::string& maker) const;
  [[nodiscard]] LedgerCounts counts() const { return counts_; }

  // Takes the record over, and makes it share its pod sets, or parts of them, with recent records.
  RecordPtr keep(WorkloadRecord record);

 private:
  using ByOwner = std::unordered_map<std::string, std::unordered_set<Entry*>>;

  void index(Entry& entry, int sign);
  void index_as_child(Entry& entry, int sign);
  [[nodiscard]] Entry* covering(const std::string& uid) const;
  [[nodiscard]] bool is_covered(const Entry& entry) const;
  void refresh_children(const std::string& uid);
  // Adds a covered entry's pods to those of its ancestors, and gives the topmost ancestor's uid.
  std::string add_to_ancestors(const Entry& entry, int sign);
  void refresh_owner(const std::string& uid);
  // Works `with_descendants` out for the stored object and its pending charges. The entry must not be posted.
  void add_descendants(Entry& entry) const;
  [[nodiscard]] bool is_below(const WorkloadRecord& child, const std::string& uid) const;
  [[nodiscard]] RealPods supposed_pods_of(const std::string& uid, const WorkloadRecord& supposed) const;
  [[nodiscard]] RecordPtr sized_by_children(const WorkloadRecord& record, const WorkloadRecord* supposed,
                                            bool has_pods) const;
  [[nodiscard]] RecordPtr with_kueue_workloads(const WorkloadRecord& record,
                                               const WorkloadRecord* supposed) const;

  Accounts& accounts_;
  std::unordered_map<std::string, Entry> entries_;
  // By uid. The keys point into the entries' records.
  std::unordered_map<std::string_view, Entry*> owners_;
  // These three are by the owner's uid, whether or not the ledger has that owner.
  ByOwner children_;
  ByOwner kueue_workloads_;
  std::unordered_map<std::string, RealPods> real_pods_;
  std::unordered_set<const Entry*> with_grants_;
  std::unordered_set<const Entry*> gated_pods_;
  std::unordered_map<std::string, std::size_t> pending_by_maker_;
  LedgerCounts counts_;
  RecentValues<Resources> recent_requests_;
  RecentValues<std::shared_ptr<const NodeDemands>> recent_demands_;
  RecentValues<SharedList<PodSetRecord>> recent_pods_;
};

}  // namespace queuegate
