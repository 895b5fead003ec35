#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "queuegate/controller/replica.hpp"
#include "queuegate/decide/decide.hpp"
#include "queuegate/schedule/plan.hpp"

namespace queuegate::sync {

// Runs the line while the replica leads: it releases held workloads, tells the others why they wait, and
// keeps the QueueStatus objects current. Make it before Replica::start(), and keep it until Replica::stop().
// Safe to share between threads.
class Dispatcher {
 public:
  using ReleaseListener = std::function<void(std::chrono::microseconds waited)>;

  Dispatcher(Replica& replica, const Clock& clock, ReleaseListener on_release);
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;
  ~Dispatcher();

  // Of the latest pass. Never null.
  [[nodiscard]] std::shared_ptr<const dispatch::Plan> plan() const;

  // For GateHooks. Neither waits for a pass.
  [[nodiscard]] Strings kept_nodes(const std::string& charged_uid, Node pod) const;
  void check_nodes(Judgement& judgement) const;

 private:
  class Line;
  std::unique_ptr<Line> line_;
};

}  // namespace queuegate::sync
