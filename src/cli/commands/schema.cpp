#include "commands/commands.hpp"
#include "queuegate/policy/schema/format.hpp"
#include "terminal.hpp"

namespace queuegate::cli {
namespace {

Exit run_schema(const Arguments& /*arguments*/) {
  print_out(policy_schema().dump(2) + "\n");
  return Exit::passed;
}

}  // namespace

Command schema_command() {
  return {
      .name = "schema",
      .summary = "Print the policy's JSON Schema, for editors",
      .examples = {"queuegate schema > queuegate.schema.json"},
      .run = run_schema,
  };
}

}  // namespace queuegate::cli
