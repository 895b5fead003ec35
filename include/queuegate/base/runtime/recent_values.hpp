#pragma once

#include <algorithm>
#include <array>
#include <memory>

namespace queuegate {

// Lets equal values share their memory, since workloads tend to come in batches of the same shape. `Value` is
// a std::shared_ptr, or another type whose copies share memory.
template <typename Value>
class RecentValues {
 public:
  // Gives an equal value that was seen a short while ago, or else the value itself.
  Value share(Value value) {
    const auto* equal =
        std::ranges::find_if(recent_, [&value](const Value& recent) { return is_equal(recent, value); });
    return equal == recent_.end() ? recent_.at(oldest_++ % recent_.size()) = std::move(value) : *equal;
  }

 private:
  static bool is_equal(const auto& one, const auto& other) { return one == other; }
  template <typename Content>
  static bool is_equal(const std::shared_ptr<Content>& one, const std::shared_ptr<Content>& other) {
    return one && other ? *one == *other : one == other;
  }

  std::array<Value, 32> recent_;
  std::size_t oldest_ = 0;
};

}  // namespace queuegate
