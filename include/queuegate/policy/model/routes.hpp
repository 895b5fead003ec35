#pragma once

namespace queuegate {

// One decision tries at most this many destinations, counted over all the routing queues that it passes
// through. Routing queues that feed one another can have exponentially many paths.
inline constexpr int most_destinations = 256;

}  // namespace queuegate
