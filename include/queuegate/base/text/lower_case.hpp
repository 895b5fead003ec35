#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace queuegate {

// Changes only ASCII letters.
inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  });
  return lower;
}

}  // namespace queuegate
