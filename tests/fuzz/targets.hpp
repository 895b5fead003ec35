#pragma once

#include <string_view>
#include <vector>

namespace queuegate::fuzz {

// Takes any bytes, and throws only if a property of the parser does not hold.
struct Target {
  // Also its folder under seeds/.
  std::string_view name;
  // True if the bytes were accepted.
  bool (*run)(std::string_view bytes);
};

const std::vector<Target>& targets();

}  // namespace queuegate::fuzz
