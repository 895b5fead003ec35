#pragma once

#include <deque>
#include <mutex>
#include <stop_token>
#include <string>
#include <unordered_map>

#include "queuegate/base/diagnostics/repeated_error_log.hpp"
#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/controller/release/latest_plan.hpp"
#include "queuegate/controller/replica.hpp"

namespace queuegate::controller {

// Tells owners why their workloads wait: one Event for each change of the reason, at a bounded rate.
class HeldEvents {
 public:
  HeldEvents(Replica& replica, const Clock& clock, const LatestPlan& plan)
      : replica_(replica), clock_(clock), plan_(plan) {}

  void run(const std::stop_token& stop);
  // One round of run(). Returns true if work is left for the next round.
  bool tell(const std::stop_token& stop = {});
  // plan_changed() and released() may be called from any thread.
  void plan_changed() { wakeup_.notify(); }
  void released(RecordPtr workload);

 private:
  // The latest Held Event of one workload.
  struct Told {
    std::string reason;
    SteadyTime at;
    // When the workload was last in a plan.
    SteadyTime seen;
  };
  struct Message {
    std::string_view type;
    std::string_view reason;
    std::string text;
  };

  // Both return true if work is left for the next round.
  bool tell_released(const std::stop_token& stop);
  bool tell_waiting(const schedule::Plan& plan, const std::stop_token& stop);
  bool write(const WorkloadRecord& workload, const Message& message, const std::stop_token& stop);

  Replica& replica_;
  const Clock& clock_;
  const LatestPlan& plan_;
  Wakeup wakeup_;
  std::mutex mutex_;
  std::deque<RecordPtr> released_;
  // The key is the workload's uid.
  std::unordered_map<std::string, Told> told_;
  RepeatedErrorLog errors_{"write Events"};
};

}  // namespace queuegate::controller
