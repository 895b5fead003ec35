#pragma once

#include <memory>
#include <mutex>

namespace queuegate {

// The latest version of an immutable value. A reader keeps its version for as long as it needs it.
template <typename Item>
class Latest {
 public:
  using Pointer = std::shared_ptr<const Item>;

  explicit Latest(Pointer first) : item_(std::move(first)) {}

  [[nodiscard]] Pointer get() const {
    const std::scoped_lock lock(mutex_);
    return item_;
  }
  void set(Pointer next) {
    const std::scoped_lock lock(mutex_);
    item_.swap(next);
  }

 private:
  mutable std::mutex mutex_;
  Pointer item_;
};

}  // namespace queuegate
