#include "queuegate/controller/election/reviews_in_flight.hpp"

#include <thread>

namespace queuegate::controller {
namespace {

// A review that takes longer is waiting for a slow sender or for the API server, and has not been charged
// yet.
constexpr std::chrono::milliseconds longest_pause{250};

}  // namespace

ReviewsInFlight::Ticket::Ticket(ReviewsInFlight& reviews) : reviews_(reviews) {
  // The count rises first, so that a pause either sees this review or is seen by it.
  for (++reviews_.count_; reviews_.paused_; ++reviews_.count_) {
    --reviews_.count_;
    reviews_.paused_.wait(true);
  }
}

void ReviewsInFlight::between_reviews(const Clock& clock, const std::function<void()>& change) {
  paused_ = true;
  const SteadyTime deadline = clock.steady() + longest_pause;
  while (count_ > 0 && clock.steady() < deadline) {
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
  change();
  paused_ = false;
  paused_.notify_all();
}

}  // namespace queuegate::controller
