#include "decide/rows.hpp"

namespace queuegate::test {

TEST_CASE("an exclusive flavor's nodes are closed to all other work") {
  ToyCluster cluster(document("Flavor", "milan", "{nodeLabels: {cpu: milan}, exclusive: true}") +
                     main_queue() + document("Queue", "milan", "{flavors: [milan]}"));
  check_rows(cluster,
             {{"its own queue", job().queue("milan").selector("cpu", "milan"), ""},
              {"by selector", job().selector("cpu", "milan"), "no-flavor"},
              {"by affinity", job().term("{key: cpu, operator: In, values: [milan]}"), "no-flavor"},
              {"with another choice", job().term("{key: cpu, operator: In, values: [milan, rome]}"), ""}});

  const auto may_use = [&](const Builder& manifest, const std::string& cpu) {
    return NodeDemands::read(cluster.dry_run(manifest).pod_spec())
        .accepts_node("a", {{"cpu", cpu}, {"zone", "x"}});
  };
  for (const Builder& manifest :
       {job(), job().term("{key: zone, operator: Exists}").term("{key: cpu, operator: Exists}")}) {
    CHECK_FALSE(may_use(manifest, "milan"));
    CHECK(may_use(manifest, "rome"));
    CHECK(may_use(manifest.queue("milan"), "milan"));
    CHECK_FALSE(may_use(manifest.queue("milan"), "rome"));
  }
}

}  // namespace queuegate::test
