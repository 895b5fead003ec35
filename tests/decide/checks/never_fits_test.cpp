#include "decide/rows.hpp"

namespace queuegate::test {

TEST_CASE("what exceeds a limit on its own is refused, even by a limit that waits") {
  check_rows(
      main_queue(
          "{limits: [{max: {memory: 1Ti, pods: 8}}, {max: {nvidia.com/gpu: 12}, whenExceeded: wait}]}"),
      {{"the whole quota", job().gpus(3).parallelism(4), ""},
       {"one more", job().gpus(13), "never-fits"},
       {"too many pods", job().parallelism(9), "never-fits"},
       {"a sum past 64 bits", job().request("memory", "4Ei").parallelism(4), "never-fits"},
       {"a template", Builder::cron_job().gpus(13), "never-fits"}});
}

}  // namespace queuegate::test
