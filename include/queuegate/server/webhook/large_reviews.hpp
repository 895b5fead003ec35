#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <string_view>

namespace queuegate::server {

// Deciding takes many times a review's size in memory, so reviews of many bytes or many values take turns.
// Safe to share between threads.
class LargeReviews {
 public:
  // The reviews that are being decided have `room` bytes together. A larger review is decided alone.
  LargeReviews(std::size_t room, std::chrono::milliseconds timeout) : room_(room), timeout_(timeout) {}

  class Turn {
   public:
    // Waits for room, unless the review is small. Throws Refusal if the wait is too long.
    Turn(LargeReviews& reviews, std::string_view review);
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn();

   private:
    LargeReviews& reviews_;
    std::size_t taken_;
  };

 private:
  std::size_t room_;
  std::chrono::milliseconds timeout_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::size_t taken_ = 0;
};

}  // namespace queuegate::server
