#include "decide/rows.hpp"

namespace queuegate::test {

TEST_CASE("a priority class must exist, where the classes are known") {
  const auto with_class = [](const char* name) { return job().label(priority_class_label, name); };
  check_rows(kueue_site() + kueue_object("WorkloadPriorityClass", "high"),
             {{"known", with_class("high"), ""}, {"misspelt", with_class("hihg"), "invalid"}});
  check_rows(kueue_site(), {{"none given", with_class("hihg"), ""}});
}

}  // namespace queuegate::test
