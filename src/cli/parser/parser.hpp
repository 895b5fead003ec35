#pragma once

#include <string>
#include <vector>

#include "queuegate/cli/command.hpp"

namespace queuegate::cli {

struct Invocation {
  // The command is null if the help or the version was asked for.
  const Command* command = nullptr;
  Arguments arguments;
  // The help or the version to print.
  std::string text;
};

// Throws Failure for wrong usage. `program` is the name that the help shows.
Invocation parse_command_line(const std::string& program, const Strings& words,
                              const std::vector<Command>& commands);

}  // namespace queuegate::cli
