#include "decide/rows.hpp"

namespace queuegate::test {

TEST_CASE("a queue with access admits its users and its groups") {
  check_rows(main_queue("{access: {users: ['lab-*'], groups: [staff]}}"),
             {{"a user", job(), "", {.user = "lab-7"}},
              {"a group", job(), "", {.groups = {"students", "staff"}}},
              {"neither", job(), "access-denied", {.user = "lab", .groups = {"staffers"}}},
              {"a forged stamp", job().annotation(stamp::user, "lab-7").annotation(stamp::groups, "staff"),
               "access-denied"}});
}

TEST_CASE("the exempt are stamped and not judged") {
  ToyCluster cluster(document("Settings", "site", "{exempt: {groups: [admins]}}"));
  const Admitted admitted =
      cluster.create(job().no_queue().annotation(stamp::user, "bob"), {.groups = {"admins"}});
  CHECK(admitted.allowed());
  CHECK(annotation_of(admitted.object, stamp::user) == "alice");
  CHECK_FALSE(cluster.dry_run(job()).allowed());
  cluster.ns = "kube-system";
  CHECK(cluster.dry_run(job()).allowed());
}

}  // namespace queuegate::test
