#pragma once

#include "check/output.hpp"

namespace queuegate::cli {

// Asks a running queuegate to check each file, as the kubeconfig's user.
void check_on_server(const Arguments& arguments, const Strings& files, CheckOutput& output);

}  // namespace queuegate::cli
