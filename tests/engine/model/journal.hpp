#pragma once

#include <fmt/format.h>

#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace queuegate::model {

// A broken promise. Shrinking keeps to scenarios that break the same promise.
struct Violation : std::runtime_error {
  Violation(std::string_view broken, const std::string& details)
      : std::runtime_error(fmt::format("{}: {}", broken, details)), promise(broken) {}
  std::string promise;
};

// What happened in the scenarios.
struct Journal {
  // How often each event happened, which shows that the scenarios reach it. The keys are literals.
  std::map<std::string_view, long> counts;
  // Only the replay of a failed scenario spends time on the text.
  bool verbose = false;
  std::string text;

  template <typename... Arguments>
  void note(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    if (verbose) {
      text += fmt::format(format, std::forward<Arguments>(arguments)...) + "\n";
    }
  }
};

}  // namespace queuegate::model
