#include <catch2/catch_test_macros.hpp>

#include "documents.hpp"

namespace queuegate::test {

TEST_CASE("the most specific queue of a name wins") {
  const PolicyPtr policy =
      must_load(own("Queue", "${namespace}-q", "{priority: 1}") + own("Queue", "a-q", "{priority: 2}") +
                own("Queue", "q", "{priority: 3, namespaces: [\"t*\"]}") +
                own("Queue", "q", "{priority: 4, namespaces: [team]}"));
  const auto priority = [&policy](std::string_view name, std::string_view ns) {
    const auto found = policy->find_queue(name, {.ns = ns});
    return found ? found->spec->priority : 0;
  };
  CHECK(priority("b-q", "b") == 1);
  CHECK(priority("a-q", "a") == 2);
  CHECK(priority("b-q", "c") == 0);
  CHECK(priority("q", "tools") == 3);
  CHECK(priority("q", "team") == 4);
  CHECK(priority("q", "other") == 0);
  CHECK(policy->queue_names({.ns = "team"}) == Strings{"a-q", "q", "team-q"});
}

TEST_CASE("a queue for each user is that user's alone") {
  const PolicyPtr policy = must_load(own("Queue", "${user}-q"));
  CHECK(policy->find_queue("ann-q", {.ns = "a", .user = "ann"}));
  CHECK_FALSE(policy->find_queue("ann-q", {.ns = "a", .user = "bob"}));
  CHECK(policy->find_queue("ann-q", {.ns = "a"}));
}

TEST_CASE("users' names become valid and stay distinct") {
  Strings names;
  for (const std::string_view user :
       {"ann", "Ann", "a_nn", "a-nn", "a@nn", "a:nn", "system:serviceaccount:team:runner"}) {
    const std::string name = Variables{.user = user}.expand("${user}-queue", Escaping::queue_name);
    CAPTURE(user, name);
    CHECK((is_dns_subdomain(name) && is_label_value(name) && !contains(names, name)));
    names.push_back(name);
  }
  CHECK(Variables{.user = "Ann"}.expand("${user}", Escaping::label) == "Ann");
  CHECK(Variables{.user = "${namespace}"}.expand("${user}") == "${namespace}");
  CHECK(is_label_value(
      Variables{.ns = std::string(63, 'n')}.expand("${namespace}-queue", Escaping::queue_name)));
}

TEST_CASE("a queue that was taken out drains until one replaces it") {
  const PolicyPtr before =
      must_load(own("Queue", "q", "{flavors: [f], limits: [{max: {jobs: 2}}]}") + own("Flavor", "f"));
  const LoadOptions options{.earlier_queues = {all_queues(*before).at(0)->definition, "not JSON"}};

  const PolicyPtr without = must_load("", options);
  REQUIRE(all_queues(*without).size() == 1);
  CHECK(all_queues(*without)[0]->draining);
  CHECK(all_queues(*without)[0]->limits.at(0).max.get("jobs") == Quantity::whole(2));
  CHECK(without->find_queue("q", {.ns = "a"}));
  CHECK(without->queue_names({.ns = "a"}).empty());

  const PolicyPtr again = must_load(own("Queue", "q"), options);
  REQUIRE(all_queues(*again).size() == 1);
  CHECK_FALSE(all_queues(*again)[0]->draining);
}

}  // namespace queuegate::test
