#pragma once

#include <chrono>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace queuegate::model {

// Random choices that are the same with every standard library, unlike those of <random>'s distributions.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  // SplitMix64.
  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  // Both bounds are included.
  int between(int least, int most) {
    return least + static_cast<int>(next() % static_cast<std::uint64_t>(most - least + 1));
  }
  std::chrono::milliseconds millis(int least, int most) {
    return std::chrono::milliseconds{between(least, most)};
  }
  bool one_in(int cases) { return between(1, cases) == 1; }

  template <typename Choice>
  Choice among(std::initializer_list<Choice> choices) {
    return choices.begin()[next() % choices.size()];
  }

  // A step picks the object whose name ranks highest. Unlike an index, that choice stays the same when
  // shrinking removes other objects.
  [[nodiscard]] std::uint64_t rank_of(std::string_view name) const {
    Dice mixed = *this;
    for (const char letter : name) {
      mixed.state_ = mixed.next() ^ static_cast<unsigned char>(letter);
    }
    return mixed.next();
  }

 private:
  std::uint64_t state_;
};

}  // namespace queuegate::model
