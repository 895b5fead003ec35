#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "queuegate/base/diagnostics/repeated_error_log.hpp"
#include "queuegate/controller/store/config_map.hpp"
#include "queuegate/engine/engine.hpp"

namespace queuegate::controller {

struct SpendStats {
  std::atomic<std::size_t> unreadable = 0;
  std::atomic<std::uint64_t> write_failures = 0;
};

// Keeps the ledger's spend in the checkpoint ConfigMaps, for one term. For one thread at a time.
class SpendStore {
 public:
  // `may_write` says whether this replica still leads and its ledger is synced.
  SpendStore(kube::Client& client, const Clock& clock, Engine& engine, const std::string& ns,
             std::function<bool()> may_write, SpendStats& stats);

  // False if the call has to be repeated.
  bool load(const std::stop_token& stop = {});
  // Call this after load(), once the ledger is synced.
  void restore();
  // Writes what is due, and looks again at the checkpoints that could not be read.
  void keep(const std::stop_token& stop = {});
  // Writes every checkpoint, at the end of a term.
  void flush(const std::stop_token& stop = {});

 private:
  struct Shard {
    ConfigMap map;
    SpendCheckpoint stored;
    // Why the shard must not be written. Empty if it may be.
    std::string problem;
    // The last write failed. It may have been stored all the same, or may have met someone else's write.
    bool in_doubt = false;
    // The ledger has this shard's spend, so a damaged ConfigMap can be replaced with no loss.
    bool is_restored = false;
    bool is_damaged = false;
  };

  bool read(std::size_t index, const std::stop_token& stop);
  bool write(bool all, const std::stop_token& stop);
  void take_in_repairs(const std::stop_token& stop);
  void publish_problems();

  const Clock& clock_;
  Engine& engine_;
  const std::function<bool()> may_write_;
  SpendStats& stats_;
  RepeatedErrorLog errors_{"keep the checkpoints of spend"};
  std::vector<Shard> shards_;
  std::optional<std::uint64_t> written_revision_;
  PolicyPtr written_policy_;
  SteadyTime next_full_write_;
  SteadyTime next_repair_check_;
  SteadyTime resting_until_;
};

}  // namespace queuegate::controller
