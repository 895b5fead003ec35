#include "queuegate/server/webhook/large_reviews.hpp"

#include <algorithm>

#include "queuegate/base/json/json.hpp"
#include "queuegate/net/http.hpp"

namespace queuegate::server {
namespace {

std::size_t room_needed(std::string_view review) {
  constexpr std::size_t few_values = 2000;
  // A few kilobytes of empty containers cost as much to decide on as this much of an ordinary review.
  constexpr std::size_t least_room = net::mebibyte / 2;
  const bool is_small = review.size() <= net::small_body && !has_more_values(review, few_values);
  return is_small ? 0 : std::max(review.size(), least_room);
}

}  // namespace

LargeReviews::Turn::Turn(LargeReviews& reviews, std::string_view review)
    : reviews_(reviews), taken_(std::min(room_needed(review), reviews.room_)) {
  if (taken_ == 0) {
    return;
  }
  std::unique_lock lock(reviews_.mutex_);
  if (!reviews_.freed_.wait_for(lock, reviews_.timeout_,
                                [this] { return reviews_.taken_ + taken_ <= reviews_.room_; })) {
    throw net::Refusal(net::Status::too_many_requests, "too many large reviews are being decided; try again");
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
