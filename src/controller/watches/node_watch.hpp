#pragma once

#include <optional>

#include "queuegate/engine/engine.hpp"
#include "queuegate/kube/watch/watcher.hpp"

namespace queuegate::controller {

// Watches the Nodes into the engine, but only while the engine needs them. For one thread.
class NodeWatch final : private kube::Observer {
 public:
  NodeWatch(kube::Client& client, const Clock& clock, Engine& engine, Seconds timeout,
            std::function<void()> relist_pods)
      : client_(client),
        clock_(clock),
        engine_(engine),
        timeout_(timeout),
        relist_pods_(std::move(relist_pods)) {}

  void follow_policy();
  void stop() { watcher_.reset(); }

 private:
  void begin_list() override { engine_.begin_list(api_); }
  void end_list() override { engine_.end_list(api_); }
  void observe(JsonView object) override { engine_.observe(object); }
  void forget(JsonView object) override { engine_.forget(object); }

  kube::Client& client_;
  const Clock& clock_;
  Engine& engine_;
  const Seconds timeout_;
  const std::function<void()> relist_pods_;
  const ApiResource api_{.version = "v1", .kind = "Node", .resource = "nodes"};
  std::optional<kube::Watcher> watcher_;
};

}  // namespace queuegate::controller
