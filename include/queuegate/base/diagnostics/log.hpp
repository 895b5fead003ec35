#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace queuegate {

enum class Level : std::uint8_t { info, warning, error };

// One JSON line on stderr, in one write. Fields with an empty value are left out.
void log(Level level, std::string_view message,
         std::initializer_list<std::pair<std::string_view, std::string_view>> fields = {});

}  // namespace queuegate
