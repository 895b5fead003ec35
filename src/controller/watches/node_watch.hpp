#pragma once

#include <atomic>
#include <optional>

#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/controller/replica.hpp"
#include "queuegate/schedule/nodes/node_cache.hpp"

namespace queuegate::controller {

// Keeps a NodeCache current, but only while some queue has waitForNodes.
class NodeWatch {
 public:
  NodeWatch(Replica& replica, const Clock& clock, Wakeup& changed);

  // These two are for the release loop's thread.
  void follow_policy();
  void stop();

  [[nodiscard]] bool is_on() const { return nodes_.on; }
  [[nodiscard]] bool is_complete() const { return nodes_.listed && pods_.listed; }
  [[nodiscard]] const schedule::NodeCache& node_cache() const { return node_cache_; }
  [[nodiscard]] schedule::NodeTable table() const;

 private:
  struct Source final : kube::Observer {
    Source(NodeWatch& watches, std::string_view kind) : watches(watches), kind(kind) {}
    void begin_list() override;
    void end_list() override;
    void observe(JsonView object) override;
    void forget(JsonView object) override;

    NodeWatch& watches;
    std::string_view kind;
    std::atomic<bool> on = false;
    std::atomic<bool> listed = false;
  };

  Replica& replica_;
  const Clock& clock_;
  Wakeup& changed_;
  schedule::NodeCache node_cache_;
  Source nodes_{*this, "Node"};
  Source pods_{*this, "Pod"};
  std::optional<kube::Watcher> watcher_;
};

}  // namespace queuegate::controller
