#include "queuegate/server/large_reviews.hpp"

#include <algorithm>

#include "queuegate/server/http.hpp"

namespace queuegate::server {

LargeReviews::Turn::Turn(LargeReviews& reviews, std::size_t bytes)
    : reviews_(reviews), taken_(bytes <= small_body ? 0 : std::min(bytes, reviews.room_)) {
  if (taken_ == 0) {
    return;
  }
  std::unique_lock lock(reviews_.mutex_);
  if (!reviews_.freed_.wait_for(lock, reviews_.patience_,
                                [this] { return reviews_.taken_ + taken_ <= reviews_.room_; })) {
    throw Refusal(Status::too_many_requests, "too many large reviews are being decided; try again");
  }
  reviews_.taken_ += taken_;
}

LargeReviews::Turn::~Turn() {
  if (taken_ > 0) {
    const std::scoped_lock lock(reviews_.mutex_);
    reviews_.taken_ -= taken_;
    reviews_.freed_.notify_all();
  }
}

}  // namespace queuegate::server
