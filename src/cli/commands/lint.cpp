#include "queuegate/policy/lint/lint.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "commands/commands.hpp"
#include "inputs/policy_files.hpp"
#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/manifest/files.hpp"
#include "queuegate/offline/formats/formats.hpp"
#include "terminal.hpp"

namespace queuegate::cli {
namespace {

bool has_tests_folder(const std::filesystem::path& folder) {
  std::error_code absent;
  return std::filesystem::is_directory(folder / "tests", absent);
}

// Returns the sites in a folder that holds only sites. Any other path is returned as it is.
Strings sites_or_itself(const std::string& path) {
  std::set<std::string> children;
  for (const std::string& file : manifest_files(path)) {
    children.insert((path / *std::filesystem::path(file).lexically_relative(path).begin()).string());
  }
  const bool only_sites = !children.empty() && std::ranges::all_of(children, has_tests_folder);
  return only_sites && !has_tests_folder(path) ? Strings(children.begin(), children.end()) : Strings{path};
}

// The paths make up one policy, except that each folder with tests of its own is linted as a separate site.
std::vector<Strings> policies_to_lint(const Strings& paths) {
  Strings sites;
  Strings common;
  for (const std::string& path : paths) {
    for (const std::string& part : sites_or_itself(path)) {
      (has_tests_folder(part) ? sites : common).push_back(part);
    }
  }
  std::vector<Strings> policies(std::max<std::size_t>(sites.size(), 1), common);
  for (std::size_t index = 0; index < sites.size(); ++index) {
    policies[index].push_back(sites[index]);
  }
  return policies;
}

Problems problems_of_policy(const Strings& paths) {
  const Documents documents = read_policy_or_fail(paths);
  for (const Problem& problem : documents.problems) {
    if (problem.position.file.empty()) {
      throw Failure(problem.message);
    }
  }
  LoadedPolicy loaded = load_policy(documents);
  if (loaded.policy) {
    const Problems more = lint_policy(*loaded.policy, system_clock().now());
    loaded.problems.insert(loaded.problems.end(), more.begin(), more.end());
  }
  return loaded.problems;
}

Exit run_lint(const Arguments& arguments) {
  std::size_t errors = 0;
  std::size_t warnings = 0;
  for (const Strings& paths : policies_to_lint(arguments.values("PATH"))) {
    for (const Problem& problem : problems_of_policy(paths)) {
      const bool is_error = problem.severity == Severity::error;
      ++(is_error ? errors : warnings);
      print_out(use_colour() ? fmt::format("\x1b[{}m{}\x1b[0m\n", is_error ? 31 : 33, problem.str())
                             : problem.str() + "\n");
    }
  }
  if (errors + warnings == 0) {
    print_out("no problems found\n");
  } else {
    print_out(offline::counted(errors, "error") + ", " + offline::counted(warnings, "warning") + "\n");
  }
  return errors > 0 || (warnings > 0 && arguments.has("--strict")) ? Exit::refused : Exit::passed;
}

}  // namespace

Command lint_command() {
  return {
      .name = "lint",
      .summary = "Find a policy's errors, and what loads but cannot be meant",
      .examples = {"queuegate lint policies/gpu-service",
                   "queuegate lint --strict site.yaml kueue-objects.yaml"},
      .parameters =
          {{.name = "--strict", .help = "Exit with 1 on a warning too"},
           {.name = "PATH", .help = "The files and folders of a policy", .repeats = true, .required = true}},
      .run = run_lint,
  };
}

}  // namespace queuegate::cli
