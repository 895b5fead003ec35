#include "queuegate/base/units/resources.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <future>
#include <map>
#include <random>

using namespace queuegate;

namespace {

using Amounts = std::map<std::string, int>;

Amounts random_amounts(std::mt19937& dice) {
  Amounts amounts;
  for (auto left = dice() % 12; left > 0; --left) {
    amounts["r" + std::to_string(dice() % 20)] = static_cast<int>(dice() % 5);
  }
  return amounts;
}

Resources resources_of(const Amounts& amounts) {
  Resources resources;
  for (const auto& [name, amount] : amounts) {
    resources.set(name, Quantity::whole(amount));
  }
  return resources;
}

}  // namespace

TEST_CASE("resources combine as maps do, with few names or many") {
  for (unsigned seed = 0; seed < 500; ++seed) {
    CAPTURE(seed);
    std::mt19937 dice(seed);
    const Amounts left = random_amounts(dice);
    const Amounts right = random_amounts(dice);
    const auto check = [&](auto operation, auto expected_amount) {
      Amounts expected = left;
      for (const auto& [name, there] : right) {
        const bool present = left.contains(name);
        expected[name] = expected_amount(present, present ? left.at(name) : 0, there);
      }
      const Resources original = resources_of(left);
      const Resources other = resources_of(right);
      Resources actual = original;
      (actual.*operation)(other);
      CHECK(actual.str() == resources_of(expected).str());
      actual.set("r1", Quantity::whole(9));
      actual.erase("r2");
      CHECK(original == resources_of(left));
      CHECK(other == resources_of(right));
    };
    check(&Resources::operator+=, [](bool, int here, int there) { return here + there; });
    check(&Resources::operator-=, [](bool, int here, int there) { return here - there; });
    check(&Resources::raise_to, [](bool, int here, int there) { return std::max(here, there); });
    check(&Resources::fill_from, [](bool present, int here, int there) { return present ? here : there; });
    check(&Resources::override_with, [](bool, int, int there) { return there; });
  }
}

TEST_CASE("resources can be combined with themselves, also while a copy shares them") {
  Resources amounts = resources_of({{"cpu", 1}, {"memory", 2}});
  const Resources copy = amounts;
  const Resources& same = amounts;
  amounts += same;
  CHECK(amounts == copy.times(2));
  amounts -= same;
  CHECK(amounts.str() == "cpu 0, memory 0");
  CHECK(copy.str() == "cpu 1, memory 2");
}

TEST_CASE("two threads may each change a copy of the same resources") {
  const Resources original = resources_of({{"cpu", 1}, {std::string(200, 'x'), 1}});
  const auto add_up = [&original] {
    Resources sum;
    for (int round = 0; round < 1000; ++round) {
      sum += Resources(original) += original;
    }
    return sum;
  };
  std::future<Resources> theirs = std::async(std::launch::async, add_up);
  CHECK(add_up() == original.times(2000));
  CHECK(theirs.get() == original.times(2000));
}
