#include "queuegate/base/text/name.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <thread>
#include <vector>

#include "queuegate/base/units/resources.hpp"

using namespace queuegate;

TEST_CASE("names compare as their texts do") {
  const std::string long_text(1000, 'x');
  CHECK(Name("cpu") == Name(std::string("cpu")));
  CHECK(Name("cpu") != Name("memory"));
  CHECK(Name("cpu") < Name("memory"));
  CHECK(Name("") == Name());
  CHECK(Name().str().empty());
  CHECK(Name(long_text) == Name(long_text));
  CHECK(Name(long_text) != Name());
  CHECK(Name(long_text) != Name(long_text + "y"));
}

TEST_CASE("names made by two threads at once are equal, also when there are too many to keep") {
  const auto make_all = [](std::vector<Name>& names) {
    for (int index = 0; index < 10'000; ++index) {
      names.emplace_back("name-" + std::to_string(index));
    }
  };
  std::vector<Name> ours;
  std::vector<Name> theirs;
  std::thread other([&] { make_all(theirs); });
  make_all(ours);
  other.join();
  CHECK((ours == theirs));
  CHECK(ours.back() == "name-9999");
  CHECK(ours.back() != ours.front());
}

TEST_CASE("a long list of resources is searched as a short one is") {
  Resources resources;
  for (int index = 20; index > 0; --index) {
    const std::string name = "example.com/r" + std::to_string(index);
    resources.set(name, Quantity::whole(index));
    CHECK(resources.get(name) == Quantity::whole(index));
    CHECK(resources.get(Name("example.com/r20")) == Quantity::whole(20));
    CHECK_FALSE(resources.has("example.com/r"));
    CHECK_FALSE(resources.has("zzz"));
    CHECK(std::ranges::is_sorted(resources, {}, &Resources::Entry::name));
  }
  for (int index = 20; index > 1; --index) {
    resources.erase("example.com/r" + std::to_string(index));
  }
  CHECK(resources == Resources{{"example.com/r1", Quantity::whole(1)}});
  resources.erase("example.com/r1");
  CHECK(resources.empty());
}
