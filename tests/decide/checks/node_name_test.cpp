#include "decide/rows.hpp"

namespace queuegate::test {

TEST_CASE("nodeName is refused wherever a pod comes from") {
  check_rows(main_queue(),
             {{"a Job", job().in_pod("/spec/nodeName", "a"), "requirement"},
              {"a Pod", Builder::pod().in_pod("/spec/nodeName", "a"), "requirement"},
              {"a Deployment", Builder::holder("Deployment").in_pod("/spec/nodeName", "a"), "requirement"},
              {"an empty one", job().in_pod("/spec/nodeName", ""), ""}});
}

TEST_CASE("a Pod with nodeName gets no scheduling gate, which would hide the reason") {
  ToyCluster cluster(main_queue("{pauseScheduling: true}"));
  const Admitted bound = cluster.dry_run(Builder::pod().in_pod("/spec/nodeName", "a"));
  CHECK(bound.codes() == "requirement");
  CHECK_FALSE(bound.object["spec"]["schedulingGates"].exists());
}

}  // namespace queuegate::test
