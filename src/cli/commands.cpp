#include "commands.hpp"

namespace queuegate::cli {

const std::vector<Command>& all_commands() {
  static const std::vector<Command> commands = {
      serve_command(),       //
      lint_command(),        //
      schema_command(),      //
      import_command(),      //
      completion_command(),  //
  };
  return commands;
}

}  // namespace queuegate::cli
