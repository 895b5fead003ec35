#pragma once

#include <atomic>
#include <functional>

#include "queuegate/base/runtime/clock.hpp"

namespace queuegate::controller {

// Lets a leader that stops cleanly stop granting between reviews. A review that is under way at that moment
// may be charged and then told to retry. Its charge would never be confirmed, and the stop would wait the
// whole handover for it. Safety does not rest on this class. Safe to share between threads.
class ReviewsInFlight {
 public:
  // Counts one review for as long as the ticket lives.
  class Ticket {
   public:
    explicit Ticket(ReviewsInFlight& reviews);
    Ticket(const Ticket&) = delete;
    Ticket& operator=(const Ticket&) = delete;
    ~Ticket() { --reviews_.count_; }

   private:
    ReviewsInFlight& reviews_;
  };

  // Holds new reviews back, waits a moment for the others to end, and then makes the change. For one thread.
  void between_reviews(const Clock& clock, const std::function<void()>& change);

 private:
  std::atomic<int> count_ = 0;
  std::atomic<bool> paused_ = false;
};

}  // namespace queuegate::controller
