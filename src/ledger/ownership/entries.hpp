#pragma once

#include <array>
#include <functional>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "ownership/entry.hpp"
#include "quota/accounts.hpp"

namespace queuegate {

// The entries by name, with who owns whom, kept posted to the accounts. Not synchronised.
class Entries {
 public:
  explicit Entries(Accounts& accounts) : accounts_(accounts) {}

  [[nodiscard]] const Entry* find(const std::string& key) const;
  // The only way to change one. It is made if absent, and dropped if left empty. While `change` runs,
  // the entry is off the accounts.
  void edit(const std::string& key, const std::function<void(Entry&)>& change);

  // The entry through which children of this uid are charged.
  [[nodiscard]] const Entry* covering(const std::string& uid) const;
  [[nodiscard]] const std::unordered_map<std::string, Entry>& all() const { return entries_; }
  [[nodiscard]] const std::unordered_set<const Entry*>& reserved() const { return reserved_; }
  [[nodiscard]] std::size_t pending_charges_of(const std::string& maker) const;
  [[nodiscard]] LedgerCounts counts() const { return counts_; }

  // Takes the facts over, sharing their node demands with recent equal ones.
  RecordPtr keep(WorkloadRecord record);

 private:
  void index(Entry& entry, int sign);
  [[nodiscard]] bool is_covered(const Entry& entry) const;
  void refresh_children(const std::string& uid);

  Accounts& accounts_;
  std::unordered_map<std::string, Entry> entries_;
  // The keys point into the entries' facts.
  std::unordered_map<std::string_view, Entry*> owners_;
  std::unordered_map<std::string, std::unordered_set<Entry*>> children_;
  std::unordered_set<const Entry*> reserved_;
  std::unordered_map<std::string, std::size_t> pending_by_maker_;
  LedgerCounts counts_;
  std::array<std::shared_ptr<const NodeDemands>, 32> recent_demands_;
  std::size_t oldest_demands_ = 0;
};

}  // namespace queuegate
