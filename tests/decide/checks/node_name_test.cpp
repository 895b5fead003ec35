#include "decide/rows.hpp"

namespace queuegate::test {

TEST_CASE("nodeName is refused wherever a pod comes from") {
  check_rows(main_queue(),
             {{"a Job", job().in_pod("/spec/nodeName", "a"), "requirement"},
              {"a Pod", Builder::pod().in_pod("/spec/nodeName", "a"), "requirement"},
              {"a Deployment", Builder::holder("Deployment").in_pod("/spec/nodeName", "a"), "requirement"},
              {"an empty one", job().in_pod("/spec/nodeName", ""), ""}});
}

}  // namespace queuegate::test
