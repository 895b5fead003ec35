#include "queuegate/cli/command.hpp"

int main(int argc, char** argv) {
  return static_cast<int>(queuegate::cli::run_command_line({argv, argv + argc}));
}
