#pragma once

#include <atomic>

#include "queuegate/base/runtime/clock.hpp"

namespace queuegate {

// Whether the ledger may grant: it has missed no change, and no other replica can be granting. Safe to share
// between threads, with no lock, because every review asks.
class Readiness {
 public:
  explicit Readiness(const Clock& clock) : clock_(clock) {}

  void set_synced(bool synced) { synced_ = synced; }
  void grant_until(SteadyTime deadline) { deadline_ = deadline; }
  [[nodiscard]] bool can_grant() const { return synced_ && clock_.steady() < deadline_.load(); }

 private:
  const Clock& clock_;
  std::atomic<bool> synced_ = false;
  std::atomic<SteadyTime> deadline_ = SteadyTime::max();
};

}  // namespace queuegate
