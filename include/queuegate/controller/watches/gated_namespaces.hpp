#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/kube/watch/watcher.hpp"

namespace queuegate::controller {

// The namespaces with the label that the chart selects by default.
kube::Collection gated_namespaces();

// The names of the gated namespaces that are not being deleted. Any thread may read the names.
class GatedNamespaces final : public kube::Observer {
 public:
  explicit GatedNamespaces(Wakeup& changed) : changed_(changed) {}

  void begin_list() override { listed_.emplace(); }
  void end_list() override;
  void observe(JsonView object) override;
  void forget(JsonView object) override;
  void stale(const kube::Response& cause) override;

  // Whether the namespaces have been listed, or the list has been refused for good.
  [[nodiscard]] bool is_known() const { return known_; }
  [[nodiscard]] Strings names() const;

 private:
  using Names = std::set<std::string>;

  Wakeup& changed_;
  mutable std::mutex mutex_;
  Names names_;
  std::optional<Names> listed_;
  std::atomic<bool> known_ = false;
};

}  // namespace queuegate::controller
