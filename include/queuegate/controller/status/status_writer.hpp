#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <stop_token>
#include <string>
#include <utility>

#include "queuegate/base/diagnostics/repeated_error_log.hpp"
#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/controller/release/latest_plan.hpp"
#include "queuegate/controller/replica.hpp"

namespace queuegate::controller {

// Keeps a QueueStatus for each queue in each namespace. It writes only what changed, at a bounded rate.
class StatusWriter {
 public:
  // The namespace and the name.
  using Key = std::pair<std::string, std::string>;
  // The status that each object is to have; null to delete it.
  using Changes = std::map<Key, Value>;

  StatusWriter(Replica& replica, const Clock& clock, const LatestPlan& plan,
               std::chrono::milliseconds write_gap = std::chrono::milliseconds{100})
      : replica_(replica), clock_(clock), plan_(plan), write_gap_(write_gap) {}

  void run(const std::stop_token& stop);
  // From any thread.
  void notify() { wakeup_.notify(); }

  // The steps of run(). False if the cluster has no such CRD, or does not say.
  bool read_stored(const std::stop_token& stop = {});
  // For these namespaces, and those that have workloads.
  [[nodiscard]] Changes changes(Strings namespaces) const;
  // False if it left some for the next round.
  bool write_some(const Changes& changes, const std::stop_token& stop = {});

 private:
  void keep_current(const std::stop_token& stop);
  bool write(const Key& key, const Value& status, const std::stop_token& stop);
  void log_error(const kube::Response& response, const std::stop_token& stop);

  Replica& replica_;
  const Clock& clock_;
  const LatestPlan& plan_;
  const std::chrono::milliseconds write_gap_;
  Wakeup wakeup_;
  // A hash of each stored status.
  std::map<Key, std::uint64_t> stored_;
  Key last_written_;
  RepeatedErrorLog errors_{"keep the QueueStatus objects current"};
};

}  // namespace queuegate::controller
