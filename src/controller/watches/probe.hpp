#pragma once

#include <stop_token>
#include <string>

#include "queuegate/kube/client/client.hpp"
#include "queuegate/workload/kind.hpp"

namespace queuegate::controller {

// Creates and deletes a Job or a Pod that never runs, so that the watch of that kind has an event to bring.
// `ns` is queuegate's own namespace, which is never gated. A failure is only logged.
void write_probe(kube::Client& client, const ApiResource& api, const std::string& ns,
                 const std::stop_token& stop);

}  // namespace queuegate::controller
