#include "queuegate/controller/policy_source/policy_source.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>

#include "small_site.hpp"

namespace queuegate::controller {
namespace {

struct PolicyFolder {
  test::ScratchFolder folder;
  KueueCache kueue;

  PolicySource keep(bool kueue_is_served = false) {
    return {{folder.path()}, kueue, [=] { return kueue_is_served; }, [](const PolicyPtr&) {}};
  }
  static Strings queues_after_two_polls(PolicySource& keeper) {
    keeper.follow_files();
    keeper.follow_files();
    return keeper.policy()->queue_names({.ns = "team", .user = "alice"});
  }
};

}  // namespace

TEST_CASE_METHOD(PolicyFolder, "a broken edit leaves the last good policy until it is mended", "[reload]") {
  folder.write("a.yaml", queue_document("one", "{}"));
  PolicySource keeper = keep();
  folder.write("a.yaml", queue_document("two", "{limmits: []}"));
  CHECK(queues_after_two_polls(keeper) == Strings{"one"});
  CHECK(queues_after_two_polls(keeper) == Strings{"one"});
  CHECK(keeper.broken());
  CHECK(keeper.reload_failures() == 1);

  folder.write("a.yaml", queue_document("two", "{}"));
  folder.write("more/b.yaml", queue_document("three", "{}"));
  CHECK(queues_after_two_polls(keeper) == Strings{"three", "two"});
  CHECK_FALSE(keeper.broken());
  CHECK(keeper.reloads() == 1);
}

TEST_CASE_METHOD(PolicyFolder, "a file is not read while it is being written", "[reload]") {
  folder.write("a.yaml", queue_document("one", "{}"));
  PolicySource keeper = keep();
  folder.write("a.yaml", "");
  keeper.follow_files();
  folder.write("a.yaml", queue_document("second", "{}"));
  CHECK(queues_after_two_polls(keeper) == Strings{"second"});
  CHECK(keeper.reloads() == 1);
}

TEST_CASE_METHOD(PolicyFolder, "the symlink swap of a mounted ConfigMap is an edit", "[reload]") {
  const std::filesystem::path root = folder.path();
  folder.write("..1/a.yaml", queue_document("one", "{}"));
  folder.write("..2/a.yaml", queue_document("two", "{}"));
  std::filesystem::create_symlink("..1", root / "..data");
  std::filesystem::create_symlink("..data/a.yaml", root / "a.yaml");
  PolicySource keeper = keep();
  std::filesystem::create_symlink("..2", root / "..next");
  std::filesystem::rename(root / "..next", root / "..data");
  CHECK(queues_after_two_polls(keeper) == Strings{"two"});
}

TEST_CASE_METHOD(PolicyFolder, "a flavor that no file defines stops the start unless Kueue may have it",
                 "[reload]") {
  folder.write("a.yaml", queue_document("one", "{flavors: [a100]}"));
  CHECK_THROWS_WITH(keep(false), Catch::Matchers::ContainsSubstring("a.yaml:4:"));
  CHECK_NOTHROW(keep(true));
}

TEST_CASE_METHOD(PolicyFolder, "Kueue's changes still arrive while the files are broken", "[reload]") {
  PolicySource keeper = keep();
  folder.write("a.yaml", "kind: [");
  queues_after_two_polls(keeper);
  kueue.replace_all("LocalQueue", {});
  keeper.follow_kueue();
  CHECK(keeper.policy()->kueue.on);
  CHECK(keeper.broken());
}

}  // namespace queuegate::controller
