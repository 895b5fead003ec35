#include "decide/rows.hpp"

namespace queuegate::test {

TEST_CASE("a resource that no group covers would wait for ever") {
  check_rows(kueue_site(), {{"covered", job().cpu(1), ""},
                            {"uncovered", job().request("memory", "1"), "never-fits"},
                            {"none of it", job().request("memory", "0"), ""}});
  check_rows(kueue_site() + document("Settings", "site", "{kueueIgnoredResources: ['mem*']}"),
             {{"ignored", job().request("memory", "1"), ""}});
}

}  // namespace queuegate::test
