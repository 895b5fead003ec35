#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace queuegate {

// Joins the parts with a single allocation, for the texts that are built for every workload.
inline std::string concat(std::initializer_list<std::string_view> parts) {
  std::size_t size = 0;
  for (const std::string_view part : parts) {
    size += part.size();
  }
  std::string text(size, '\0');
  char* end = text.data();
  for (const std::string_view part : parts) {
    end += part.copy(end, part.size());
  }
  return text;
}

}  // namespace queuegate
