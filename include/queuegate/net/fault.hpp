#pragma once

#include <cstdint>

namespace queuegate::net {

// Why a call got no complete response.
enum class Fault : std::uint8_t {
  none,
  // The server cannot have seen the request.
  not_sent,
  // After either of these faults, the server may have acted on the request.
  broken,
  timed_out,
};

}  // namespace queuegate::net
