#include "decide/rows.hpp"

namespace queuegate::test {

TEST_CASE("pauseAdmission refuses, and pauseScheduling holds") {
  check_rows(main_queue("{pauseAdmission: false}") + document("Queue", "shut", "{pauseAdmission: true}") +
                 document("Queue", "still", "{pauseScheduling: true}"),
             {{"open", job(), ""},
              {"admission", job().queue("shut"), "queue-paused"},
              {"scheduling", job().queue("still"), "held"},
              {"suspended by its owner, so not in line", job().queue("still").suspended(), ""}});
}

}  // namespace queuegate::test
