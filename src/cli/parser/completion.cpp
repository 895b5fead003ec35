#include "parser/completion.hpp"

#include <algorithm>

#include "commands/commands.hpp"
#include "terminal.hpp"

namespace queuegate::cli {
namespace {

constexpr std::string_view bash_script = R"sh(_queuegate() {
  local line
  COMPREPLY=()
  while IFS= read -r line; do
    case $line in
      :0) compopt -o default 2>/dev/null ;;
      :*) ;;
      *) COMPREPLY+=("$line") ;;
    esac
  done < <(queuegate __complete "${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -F _queuegate queuegate
)sh";

constexpr std::string_view zsh_script = R"sh(#compdef queuegate
_queuegate() {
  local -a lines
  lines=("${(@f)$(queuegate __complete "${(@)words[2,CURRENT]}")}")
  if [[ ${lines[-1]} == :0 ]]; then
    _files
  else
    compadd -- "${(@)lines[1,-2]}"
  fi
}
if [[ ${funcstack[1]} == _queuegate ]]; then
  _queuegate
else
  compdef _queuegate queuegate
fi
)sh";

constexpr std::string_view fish_script = R"sh(function __queuegate_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l lines (queuegate __complete $words[2..] "$current")
    if test "$lines[-1]" = :0
        __fish_complete_path "$current"
    else
        string match -v -- ':*' $lines
    end
end
complete -c queuegate -f -a '(__queuegate_complete)'
)sh";

struct Offer {
  Strings words;
  bool files = false;
};

Offer offer_values(const Parameter& parameter) {
  const std::string& sort = parameter.is_operand() ? parameter.name : parameter.value_name;
  return {parameter.choices,
          sort.find("PATH") != std::string::npos || sort.find("FILE") != std::string::npos};
}

Offer offer_flags(const Command& command) {
  Offer offer{{"--help"}};
  for (const Parameter& parameter : command.parameters) {
    if (!parameter.is_operand()) {
      offer.words.push_back(parameter.name);
    }
  }
  return offer;
}

Offer offer_operand(const Command& command, std::size_t given) {
  for (const Parameter& parameter : command.parameters) {
    if (parameter.is_operand() && (parameter.repeats || given-- == 0)) {
      return offer_values(parameter);
    }
  }
  return offer_flags(command);
}

Offer offer_within(const Command& command, const Strings& before, const std::string& current) {
  const Parameter* awaits_value = nullptr;
  std::size_t operands = 0;
  for (const std::string& word : before) {
    // Bash makes three words of --flag=value.
    if (word == "=") {
      continue;
    }
    operands += static_cast<std::size_t>(awaits_value == nullptr && !word.starts_with('-'));
    const auto flag = std::ranges::find_if(command.parameters, [&](const Parameter& parameter) {
      return !parameter.value_name.empty() && (parameter.name == word || parameter.short_name == word);
    });
    awaits_value = flag == command.parameters.end() ? nullptr : &*flag;
  }
  if (awaits_value != nullptr) {
    return offer_values(*awaits_value);
  }
  return current.starts_with('-') ? offer_flags(command) : offer_operand(command, operands);
}

Offer offer_for(const Strings& before, const std::string& current) {
  Offer offer;
  for (const Command& command : all_commands()) {
    if (before.empty()) {
      offer.words.push_back(command.name);
    } else if (before.front() == command.name) {
      return offer_within(command, {before.begin() + 1, before.end()}, current);
    }
  }
  return before.empty() && current.starts_with('-') ? Offer{{"--help", "--version"}} : offer;
}

Exit run_completion(const Arguments& arguments) {
  const std::string shell = arguments.value("SHELL");
  if (shell == "bash") {
    print_out(bash_script);
  } else {
    print_out(shell == "zsh" ? zsh_script : fish_script);
  }
  return Exit::passed;
}

}  // namespace

std::string completions(Strings words) {
  std::string current;
  if (!words.empty()) {
    current = words.back();
    words.pop_back();
  }
  const Offer offer = offer_for(words, current);
  std::string lines;
  for (const std::string& word : offer.words) {
    lines += word.starts_with(current) ? word + "\n" : "";
  }
  return lines + (offer.files ? ":0\n" : ":4\n");
}

Command completion_command() {
  return {
      .name = "completion",
      .summary = "Print a shell's completion script",
      .examples = {"source <(queuegate completion bash)",
                   "queuegate completion fish > ~/.config/fish/completions/queuegate.fish"},
      .parameters =
          {{.name = "SHELL", .help = "The shell", .choices = {"bash", "zsh", "fish"}, .required = true}},
      .run = run_completion,
  };
}

}  // namespace queuegate::cli
