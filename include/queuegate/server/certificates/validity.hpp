#pragma once

#include <optional>
#include <string>

#include "queuegate/net/x509.hpp"

// Each function says why certificates cannot be used at a given time. nullopt: the dates are in order.
namespace queuegate::server {

// A client needs every certificate of the chain to be valid.
std::optional<std::string> serving_chain_problem(const net::Certificates& chain, Time now);

// One valid authority is enough, because a bundle often keeps an expired authority beside its successor.
std::optional<std::string> client_authorities_problem(const net::Certificates& authorities, Time now);

}  // namespace queuegate::server
