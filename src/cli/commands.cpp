#include "commands.hpp"

namespace queuegate::cli {

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands = {
      completion_command(),  //
  };
  return commands;
}

}  // namespace queuegate::cli
