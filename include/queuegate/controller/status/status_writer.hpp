#pragma once

#include <chrono>
#include <stop_token>

#include "queuegate/base/diagnostics/repeated_error_log.hpp"
#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/engine/engine.hpp"
#include "queuegate/kube/client/client.hpp"
#include "queuegate/status/stored_statuses.hpp"

namespace queuegate::controller {

// Keeps a QueueStatus for each queue in each namespace. It makes the writes that status::StoredStatuses
// chooses, one in each `write_gap`.
class StatusWriter {
 public:
  StatusWriter(const Engine& engine, kube::Client& client, const Clock& clock,
               std::chrono::milliseconds write_gap = std::chrono::milliseconds{100})
      : engine_(engine), client_(client), clock_(clock), write_gap_(write_gap) {}

  void run(const std::stop_token& stop);
  // May be called from any thread.
  void notify() { wakeup_.notify(); }

  // Lists the stored objects. Returns false if the list fails, as it does in a cluster without the CRD.
  bool read_stored(const std::stop_token& stop = {});
  // One round of run(). Returns true if the next round may have work even if nothing changes meanwhile.
  bool write_round(const Strings& gated_namespaces, const std::stop_token& stop = {});

 private:
  void keep_current(const std::stop_token& stop);
  bool write(const status::StatusWrite& change, const std::stop_token& stop);
  void log_error(const kube::Response& response, const std::stop_token& stop);

  const Engine& engine_;
  kube::Client& client_;
  const Clock& clock_;
  const std::chrono::milliseconds write_gap_;
  Wakeup wakeup_;
  status::StoredStatuses stored_;
  SteadyTime next_list_;
  // The time that the last round took to choose its writes.
  SteadyTime::duration time_to_choose_{0};
  RepeatedErrorLog errors_{"keep the QueueStatus objects current"};
};

}  // namespace queuegate::controller
