#include "decide/rows.hpp"

namespace queuegate::test {

TEST_CASE("a route-only queue refuses direct submission") {
  ToyCluster cluster(main_queue("{routeTo: [short]}") + document("Queue", "short", "{routeOnly: true}"));
  check_rows(cluster, {{"routed", job(), ""},
                       {"direct", job().queue("short"), "queue-route-only"},
                       {"a forged origin", job().queue("short").annotation(stamp::routed_from, "main"),
                        "queue-route-only"}});
  CHECK_THAT(cluster.dry_run(job().queue("short")).text(), ContainsSubstring("queue-name: main"));
}

}  // namespace queuegate::test
