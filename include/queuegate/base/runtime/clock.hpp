#pragma once

#include <atomic>

#include "queuegate/base/units/time.hpp"

namespace queuegate {

class Clock {
 public:
  virtual ~Clock() = default;
  [[nodiscard]] virtual Time now() const = 0;
  // For deadlines, which must not move when the wall clock is set.
  [[nodiscard]] virtual SteadyTime steady() const = 0;
};

const Clock& system_clock();

// Stands still until it is advanced.
class ManualClock final : public Clock {
 public:
  explicit ManualClock(Time start) : start_(start) {}
  [[nodiscard]] Time now() const override { return start_ + elapsed_.load(); }
  [[nodiscard]] SteadyTime steady() const override { return SteadyTime{} + elapsed_.load(); }
  void advance(std::chrono::microseconds step) { elapsed_ = elapsed_.load() + step; }

 private:
  Time start_;
  std::atomic<std::chrono::microseconds> elapsed_{};
};

}  // namespace queuegate
