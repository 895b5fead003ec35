#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <random>

#include "queuegate/base/time.hpp"

namespace queuegate::kube {

// Submissions wait while the ledger is stale, so the pause stays far below client-go's 30 s.
class Backoff {
 public:
  using Pause = std::chrono::milliseconds;

  Pause next(std::optional<Seconds> asked) {
    const Pause jitter{std::uniform_int_distribution<Pause::rep>(0, pause_.count())(random_)};
    const Pause pause = pause_ + jitter;
    pause_ = std::min(pause_ * 2, longest);
    return std::max<Pause>(pause, std::clamp(asked.value_or(Seconds{0}), Seconds{0}, longest_asked));
  }
  void reset() { pause_ = first; }

 private:
  static constexpr Pause first{50};
  static constexpr Pause longest{1000};
  static constexpr Seconds longest_asked{10};
  Pause pause_ = first;
  std::minstd_rand random_{std::random_device{}()};
};

}  // namespace queuegate::kube
