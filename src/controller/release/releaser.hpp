#pragma once

#include <stop_token>

#include "queuegate/engine/engine.hpp"
#include "queuegate/kube/client/client.hpp"

namespace queuegate::controller {

struct ReleaseResult {
  bool is_stored = false;
  NextStep next = NextStep::go_on;
};

// Carries out the engine's releases: it reads the object, and sends the engine's patch.
class Releaser {
 public:
  Releaser(Engine& engine, kube::Client& client) : engine_(engine), client_(client) {}

  ReleaseResult release(const WorkloadRecord& planned, const ApiResource& api, const std::stop_token& stop);

 private:
  ReleaseResult failed(const WorkloadRecord& planned, ReleaseOutcome outcome, const kube::Response& response,
                       const std::stop_token& stop);

  Engine& engine_;
  kube::Client& client_;
  std::string last_problem_;
};

}  // namespace queuegate::controller
