#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "fuzz/targets.hpp"

namespace {

const queuegate::fuzz::Target& chosen_target() {
  const char* name = std::getenv("QUEUEGATE_FUZZ_TARGET");  // NOLINT(concurrency-mt-unsafe): one thread.
  const auto& all = queuegate::fuzz::targets();
  const auto found =
      std::ranges::find(all, std::string_view(name == nullptr ? "" : name), &queuegate::fuzz::Target::name);
  if (found == all.end()) {
    throw std::invalid_argument("QUEUEGATE_FUZZ_TARGET must name a folder of tests/fuzz/seeds");
  }
  return *found;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const queuegate::fuzz::Target& target = chosen_target();
  target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
