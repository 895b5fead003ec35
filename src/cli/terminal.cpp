#include "terminal.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace queuegate::cli {
namespace {

std::string_view environment_variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): queuegate never calls setenv.
  return value == nullptr ? "" : value;
}

}  // namespace

// A failed write is noticed when the command ends.
void print_out(std::string_view text) {
  if (!text.empty()) {
    static_cast<void>(std::fwrite(text.data(), 1, text.size(), stdout));
  }
}

void print_error(std::string_view text) {
  static_cast<void>(std::fflush(stdout));
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

void print_problems(const Problems& problems) {
  for (const Problem& problem : problems) {
    print_error(problem.str() + "\n");
  }
}

void fail_on(const Problems& problems, const std::string& summary) {
  if (!problems.empty()) {
    print_problems(problems);
    throw Failure(summary);
  }
}

bool use_colour() {
  return isatty(STDOUT_FILENO) == 1 && environment_variable("NO_COLOR").empty() &&
         environment_variable("TERM") != "dumb";
}

}  // namespace queuegate::cli
