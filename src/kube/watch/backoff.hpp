#pragma once

#include <algorithm>
#include <chrono>
#include <random>

#include "queuegate/kube/client/client.hpp"

namespace queuegate::kube {

// Submissions wait while the ledger is stale, so the pause stays far below client-go's 30 s.
class Backoff {
 public:
  using Pause = std::chrono::milliseconds;

  Pause next(const Response& failure) {
    const Pause jitter{std::uniform_int_distribution<Pause::rep>(0, pause_.count())(random_)};
    const Pause pause = pause_ + jitter;
    pause_ = std::min(pause_ * 2, failure.fault == Fault::not_sent ? longest_unsent : longest);
    return std::max<Pause>(pause,
                           std::clamp(failure.retry_after.value_or(Seconds{0}), Seconds{0}, longest_asked));
  }
  void reset() { pause_ = first; }

 private:
  static constexpr Pause first{50};
  static constexpr Pause longest{1000};
  // Attempts to connect put no load on a server that is down.
  static constexpr Pause longest_unsent{250};
  static constexpr Seconds longest_asked{10};
  Pause pause_ = first;
  std::minstd_rand random_{std::random_device{}()};
};

}  // namespace queuegate::kube
