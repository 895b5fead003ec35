#pragma once

#include <memory>
#include <mutex>

#include "queuegate/schedule/plan.hpp"

namespace queuegate::controller {

// Hands each pass's plan to the threads that read it.
class LatestPlan {
 public:
  [[nodiscard]] std::shared_ptr<const schedule::Plan> get() const {
    const std::scoped_lock lock(mutex_);
    return plan_;
  }

  void set(schedule::Plan plan) {
    auto next = std::make_shared<const schedule::Plan>(std::move(plan));
    const std::scoped_lock lock(mutex_);
    plan_.swap(next);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const schedule::Plan> plan_ = std::make_shared<const schedule::Plan>();
};

}  // namespace queuegate::controller
