#pragma once

#include "queuegate/controller/replica.hpp"
#include "queuegate/server/metrics/exposition.hpp"

namespace queuegate::server {

// Writes the metrics of leadership, the ledger's state, the policy's reloads and the spend checkpoints.
void write_replica(Exposition& out, const controller::Stats& stats, const Engine& engine);

}  // namespace queuegate::server
