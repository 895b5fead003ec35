#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "queuegate/base/text/text.hpp"

// A command as data. The parser, the help and the shell completions are all made from this data.
namespace queuegate::cli {

enum class Exit : std::uint8_t { passed = 0, refused = 1, could_not_run = 2 };

// "--policy" is a flag; a name without dashes, "FILE", is an operand.
struct Parameter {
  std::string name;
  // For example "-n".
  std::string short_name;
  // For example "PATH". A switch or an operand has no value name. Shells complete file names where the value
  // name, or an operand's name, contains PATH or FILE.
  std::string value_name;
  std::string help;
  std::string default_value;
  Strings choices;
  // A repeating flag may be given again, with one value each time. A repeating operand takes all remaining
  // words.
  bool repeats = false;
  bool required = false;

  [[nodiscard]] bool is_operand() const { return !name.starts_with('-'); }
  [[nodiscard]] bool is_switch() const { return !is_operand() && value_name.empty(); }
};

// The values given, by Parameter::name. Asking for a name that the command does not have is a bug, and
// throws.
class Arguments {
 public:
  void put(const std::string& name, Strings values) { values_[name] = std::move(values); }

  // A parameter that has a default always has a value.
  [[nodiscard]] bool has(const std::string& name) const { return !values(name).empty(); }
  // Returns "" if the parameter was not given and has no default.
  [[nodiscard]] std::string value(const std::string& name) const {
    return has(name) ? values(name).back() : std::string();
  }
  [[nodiscard]] const Strings& values(const std::string& name) const { return values_.at(name); }

 private:
  std::map<std::string, Strings> values_;
};

struct Command {
  std::string name;
  std::string summary;
  // Each example is one command line.
  Strings examples;
  std::vector<Parameter> parameters;
  // Throws Failure if the command cannot run.
  Exit (*run)(const Arguments&) = nullptr;
};

// The commands are in the order of the help.
const std::vector<Command>& all_commands();

// Parses, runs, and reports any failure on stderr. `words` starts with the program's own path.
Exit run_command_line(const Strings& words);

}  // namespace queuegate::cli
