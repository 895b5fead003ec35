#pragma once

#include <atomic>
#include <optional>

#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/controller/replica.hpp"
#include "queuegate/schedule/nodes/node_cache.hpp"

namespace queuegate::sync {

// Keeps a NodeBook current, but only while some queue has waitForNodes.
class NodeFeed {
 public:
  NodeFeed(Replica& replica, const Clock& clock, kube::Wakeup& changed);

  // These two are for the release loop's thread.
  void follow_policy();
  void stop();

  [[nodiscard]] bool is_on() const { return nodes_.on; }
  [[nodiscard]] bool is_complete() const { return nodes_.listed && pods_.listed; }
  [[nodiscard]] const dispatch::NodeBook& book() const { return book_; }
  [[nodiscard]] dispatch::NodeTable table() const;

 private:
  struct Source final : kube::Observer {
    Source(NodeFeed& feed, std::string_view kind) : feed(feed), kind(kind) {}
    void begin_list() override;
    void end_list() override;
    void observe(Node object) override;
    void forget(Node object) override;

    NodeFeed& feed;
    std::string_view kind;
    std::atomic<bool> on = false;
    std::atomic<bool> listed = false;
  };

  Replica& replica_;
  const Clock& clock_;
  kube::Wakeup& changed_;
  dispatch::NodeBook book_;
  Source nodes_{*this, "Node"};
  Source pods_{*this, "Pod"};
  std::optional<kube::Watcher> watcher_;
};

}  // namespace queuegate::sync
