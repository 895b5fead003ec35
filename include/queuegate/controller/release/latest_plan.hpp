#pragma once

#include <memory>
#include <mutex>

#include "queuegate/schedule/plan.hpp"

namespace queuegate::sync {

// Hands each pass's plan to the threads that read it.
class LatestPlan {
 public:
  [[nodiscard]] std::shared_ptr<const dispatch::Plan> get() const {
    const std::scoped_lock lock(mutex_);
    return plan_;
  }

  void set(dispatch::Plan plan) {
    auto next = std::make_shared<const dispatch::Plan>(std::move(plan));
    const std::scoped_lock lock(mutex_);
    plan_.swap(next);
  }

 private:
  mutable std::mutex mutex_;
  std::shared_ptr<const dispatch::Plan> plan_ = std::make_shared<const dispatch::Plan>();
};

}  // namespace queuegate::sync
