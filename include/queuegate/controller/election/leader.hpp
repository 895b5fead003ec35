#pragma once

#include <cstdint>
#include <string>

namespace queuegate::controller {

struct Leader {
  enum class Who : std::uint8_t { nobody, self, other };
  Who who = Who::nobody;
  // The advertised address of the other replica.
  std::string address;
};

}  // namespace queuegate::controller
