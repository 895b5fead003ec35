#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <cstdlib>
#include <filesystem>

#include "fuzz/targets.hpp"
#include "queuegate/manifest/files.hpp"

namespace queuegate::fuzz {
namespace {

TEST_CASE("seeds are accepted, but for those named bad, and their halves do no harm") {
  const Target target = GENERATE(from_range(targets()));
  const char* root = std::getenv("QUEUEGATE_SOURCE_DIR");  // NOLINT(concurrency-mt-unsafe): one thread.
  REQUIRE(root != nullptr);
  const std::filesystem::path folder = std::filesystem::path(root) / "tests/fuzz/seeds" / target.name;
  REQUIRE_FALSE(std::filesystem::is_empty(folder));
  for (const std::filesystem::path& seed : std::filesystem::directory_iterator(folder)) {
    CAPTURE(seed);
    const std::string bytes = read_file(seed.string());
    CHECK(target.run(bytes) != seed.filename().string().starts_with("bad"));
    CHECK_NOTHROW(target.run(bytes.substr(0, bytes.size() / 2)));
  }
}

}  // namespace
}  // namespace queuegate::fuzz
