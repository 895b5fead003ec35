#include "queuegate/server/webhook/large_reviews.hpp"

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <future>
#include <thread>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/text/text.hpp"
#include "support/loopback.hpp"

namespace queuegate::server {
namespace {

std::string blank(std::size_t bytes) { return std::string().append(bytes, ' '); }

std::string of_values(int count) { return Value(Strings(count - 1, "")).dump(); }

}  // namespace

TEST_CASE("large reviews share their room, and small ones need none") {
  LargeReviews reviews(4 * net::mebibyte, std::chrono::milliseconds{0});
  const auto take_turn = [&reviews](std::size_t bytes) {
    const LargeReviews::Turn turn(reviews, blank(bytes));
  };
  {
    const LargeReviews::Turn first(reviews, blank(3 * net::mebibyte));
    CHECK_NOTHROW(take_turn(net::mebibyte));
    CHECK_THROWS_AS(take_turn(net::mebibyte + 1), net::Refusal);
  }
  const LargeReviews::Turn alone(reviews, blank(16 * net::mebibyte));
  CHECK_THROWS_AS(take_turn(net::small_body + 1), net::Refusal);
  CHECK_NOTHROW(take_turn(net::small_body));
}

TEST_CASE("a review of over 2,000 values takes half a mebibyte of room, however short it is") {
  LargeReviews reviews(net::mebibyte, std::chrono::milliseconds{0});
  const LargeReviews::Turn first(reviews, of_values(2001));
  const LargeReviews::Turn second(reviews, of_values(2001));
  CHECK_THROWS_AS(LargeReviews::Turn(reviews, of_values(2001)), net::Refusal);
  CHECK_NOTHROW(LargeReviews::Turn(reviews, of_values(2000)));
}

TEST_CASE("large reviews that come together are all decided, one after another") {
  LargeReviews reviews(net::mebibyte, net::test_patience);
  std::atomic<int> deciding = 0;
  const auto is_alone = [&] {
    const LargeReviews::Turn turn(reviews, blank(net::mebibyte));
    const bool alone = ++deciding == 1;
    std::this_thread::yield();
    --deciding;
    return alone;
  };
  std::array<std::future<bool>, 16> answers;
  std::ranges::generate(answers, [&is_alone] { return std::async(std::launch::async, is_alone); });
  CHECK(std::ranges::all_of(answers, &std::future<bool>::get));
}

}  // namespace queuegate::server
