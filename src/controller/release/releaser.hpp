#pragma once

#include <cstdint>
#include <stop_token>
#include <string>
#include <unordered_map>

#include "queuegate/controller/replica.hpp"
#include "queuegate/schedule/schedule.hpp"

namespace queuegate::controller {

enum class Release : std::uint8_t {
  done,
  // The object is not as the ledger has it; the watch will bring the change.
  outdated,
  // It may work in a moment, and so may the next ones. Going on now would let them jump the line.
  hindered,
  refused,
};

// Lifts holds, and remembers those that it could not lift.
class Releaser {
 public:
  Releaser(Replica& replica, const Clock& clock) : replica_(replica), clock_(clock) {}

  Release release(const WorkloadRecord& held, const std::stop_token& stop);
  // The workloads that are not to be tried again yet.
  schedule::FailedReleases failures();
  [[nodiscard]] bool has_failures() const { return !setbacks_.empty(); }

 private:
  struct Attempt {
    Release result = Release::done;
    std::string problem;
  };
  struct Setback {
    int count = 0;
    std::string problem;
    SteadyTime last;
    SteadyTime retry_at;
  };

  Attempt attempt(const WorkloadRecord& held, const std::stop_token& stop);
  Attempt reserve(const WorkloadRecord& held);
  static Attempt judge_failure(const kube::Response& response);

  Replica& replica_;
  const Clock& clock_;
  std::unordered_map<std::string, Setback> setbacks_;
};

}  // namespace queuegate::controller
