#pragma once

#include <cstddef>
#include <limits>

namespace queuegate {

// The number of maps, lists and scalars read so far, with aliases expanded. Reading fails above the limit.
struct ValueCount {
  std::size_t limit = std::numeric_limits<std::size_t>::max();
  std::size_t read = 0;

  [[nodiscard]] bool is_past_limit() const { return read > limit; }
};

}  // namespace queuegate
