#pragma once

#include "census.hpp"

namespace queuegate::model {

// Bounds the spend of each budget's accounts, in GPU-seconds, without the ledger.
//
// The lower bound follows the pods that run. The upper bound follows what the documentation charges, which
// includes pending and terminating pods. queuegate counts whole seconds and learns of changes late, so each
// change of a rate also widens the error that the bounds allow.
class Meter {
 public:
  struct Reading {
    double least = 0;
    double most = 0;
    double error = 0;
  };
  // The budget's name, and the user if each user has an account.
  using Key = std::pair<std::string, std::string>;

  Meter(const Site& site, const ApiServer& api, const Census& census, Time now)
      : site_(site), api_(api), census_(census), read_at_(now), leader_knew_at_(now) {}

  // Call it before each change of the site, and after each change of the site or the objects.
  void update(Time now);
  // The leader has seen every write, and may write its checkpoint.
  void leader_caught_up(Time now);

  // Nothing for a workload whose queue has no budget.
  [[nodiscard]] std::optional<Key> key_of(const Identity& identity) const;
  [[nodiscard]] Reading reading(const Key& key) const;
  [[nodiscard]] std::map<Key, Reading> readings() const;

  // What one workload, or all of an account, is certain to be allowed to cost from now on.
  [[nodiscard]] double least_promise(const Object& workload, Time now) const;
  [[nodiscard]] double least_promises(const Key& key, Time now) const;
  // The most that queuegate may set aside for the account's workloads.
  [[nodiscard]] double most_promises(const Key& key) const;

 private:
  struct Rates {
    int least = 0;
    int most = 0;
  };
  struct Entry {
    Reading reading;
    Rates rates;
    // The sum of the rate's changes that the leader may not know yet.
    int unseen_change = 0;
  };
  void accrue(Time now);
  [[nodiscard]] std::map<Key, Rates> rates() const;

  const Site& site_;
  const ApiServer& api_;
  const Census& census_;
  std::map<Key, Entry> entries_;
  Time read_at_;
  Time leader_knew_at_;
};

}  // namespace queuegate::model
