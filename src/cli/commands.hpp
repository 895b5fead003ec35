#pragma once

#include "queuegate/cli/command.hpp"

// Each is defined in the file of its name, and listed in commands.cpp.
namespace queuegate::cli {

Command completion_command();
Command serve_command();

}  // namespace queuegate::cli
