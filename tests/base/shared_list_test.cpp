#include "queuegate/base/runtime/shared_list.hpp"

#include <catch2/catch_test_macros.hpp>

using namespace queuegate;

TEST_CASE("an edit of a shared list reaches no other copy") {
  const SharedList<int> original{1, 2};
  SharedList<int> copy = original;
  CHECK(copy.begin() == original.begin());

  copy.edit().push_back(3);
  CHECK(original.items() == std::vector{1, 2});
  CHECK(copy.items() == std::vector{1, 2, 3});

  const int* own_items = copy.begin();
  copy.edit().front() = 0;
  CHECK(copy.begin() == own_items);
}

TEST_CASE("shared lists are equal if their items are") {
  SharedList<int> list;
  CHECK(list == SharedList<int>(std::vector<int>()));
  list.edit().push_back(1);
  CHECK(list == SharedList<int>{1});
  CHECK(list != SharedList<int>{2});
  CHECK(SharedList<int>().empty());
}
