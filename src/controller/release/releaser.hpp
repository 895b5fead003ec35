#pragma once

#include <span>
#include <stop_token>

#include "queuegate/controller/release/release_loop.hpp"
#include "queuegate/engine/engine.hpp"
#include "queuegate/kube/client/client.hpp"

namespace queuegate::controller {

struct ReleaseResult {
  std::vector<RecordPtr> stored;
  // What follows from a failed read, or else from the first patch that failed.
  NextStep next = NextStep::go_on;
};

// Carries out the engine's releases: it reads the objects, and sends the engine's patches.
class Releaser {
 public:
  Releaser(Engine& engine, kube::Client& client, ReleaseLoop::ResourceFinder resource_of)
      : engine_(engine), client_(client), resource_of_(std::move(resource_of)) {}

  // The engine charges the releases in their order. Their requests to the API server go side by side.
  ReleaseResult release(std::span<const RecordPtr> planned, const std::stop_token& stop);

 private:
  struct Attempt;

  NextStep begin(Attempt& attempt, const std::stop_token& stop);
  NextStep failed(const WorkloadRecord& planned, ReleaseOutcome outcome, const kube::Response& response,
                  const std::stop_token& stop);

  Engine& engine_;
  kube::Client& client_;
  ReleaseLoop::ResourceFinder resource_of_;
  std::string last_problem_;
};

}  // namespace queuegate::controller
