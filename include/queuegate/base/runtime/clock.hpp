#pragma once

#include <atomic>

#include "queuegate/base/units/time.hpp"

namespace queuegate {

class Clock {
 public:
  virtual ~Clock() = default;
  [[nodiscard]] virtual Time now() const = 0;
  // Deadlines use this time, because they must not move when the wall clock is set.
  [[nodiscard]] virtual SteadyTime steady() const = 0;
};

const Clock& system_clock();

// A clock that moves only when advance() is called.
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
