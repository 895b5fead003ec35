#include "auth/exec_plugin.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/base/runtime/wakeup.hpp"

namespace queuegate::kube {
namespace {

// An interactive plugin has no limit, because a person may be answering the plugin's questions.
constexpr Seconds longest_plugin_run{30};
constexpr std::size_t largest_plugin_output = std::size_t{1} << 20U;
constexpr int output_poll_ms = 50;
constexpr std::chrono::milliseconds exit_poll_interval{2};

Strings plugin_environment(const ExecPlugin& plugin) {
  Value info = Value::object({{"apiVersion", plugin.api_version},
                              {"kind", "ExecCredential"},
                              {"spec", Value::object({{"interactive", plugin.interactive}})}});
  if (plugin.cluster.view().exists()) {
    info.set("/spec/cluster", plugin.cluster);
  }
  Labels added = plugin.environment;
  added["KUBERNETES_EXEC_INFO"] = info.dump();

  Strings entries;
  for (char* const* inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string_view entry = *inherited;
    if (!added.contains(entry.substr(0, entry.find('=')))) {
      entries.emplace_back(entry);
    }
  }
  for (const auto& [name, value] : added) {
    entries.push_back(fmt::format("{}={}", name, value));
  }
  return entries;
}

std::vector<char*> c_strings(Strings& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) {
    pointers.push_back(text.data());
  }
  pointers.push_back(nullptr);
  return pointers;
}

// Returns 0 or an errno.
int spawn_plugin(const ExecPlugin& plugin, int output, pid_t& child) {
  Strings arguments = plugin.arguments;
  arguments.insert(arguments.begin(), plugin.command);
  Strings environment = plugin_environment(plugin);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
  if (!plugin.interactive) {
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  // The child must not inherit the signals that a server blocks or ignores.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const int error = posix_spawnp(&child, plugin.command.c_str(), &files, &attributes,
                                 c_strings(arguments).data(), c_strings(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

struct PluginDeadline {
  SteadyTime time;
  std::stop_token stop;

  [[nodiscard]] bool passed() const { return stop.stop_requested() || system_clock().steady() >= time; }
};

// nullopt: the plugin took too long or printed too much.
std::optional<std::string> read_plugin_output(int descriptor, const PluginDeadline& deadline) {
  std::string output;
  std::array<char, PIPE_BUF> block{};
  while (output.size() <= largest_plugin_output && !deadline.passed()) {
    pollfd readable{.fd = descriptor, .events = POLLIN};
    if (poll(&readable, 1, output_poll_ms) <= 0) {
      continue;
    }
    const ssize_t size = read(descriptor, block.data(), block.size());
    if (size > 0) {
      output.append(block.data(), static_cast<std::size_t>(size));
    } else if (size == 0 || errno != EINTR) {
      return output;
    }
  }
  return std::nullopt;
}

// Returns the plugin's wait status. nullopt: the plugin closed its output but still runs at the deadline.
std::optional<int> await_plugin_exit(pid_t child, const PluginDeadline& deadline) {
  int ending = 0;
  while (waitpid(child, &ending, WNOHANG) == 0) {
    if (deadline.passed()) {
      return std::nullopt;
    }
    sleep_for(exit_poll_interval, deadline.stop);
  }
  return ending;
}

}  // namespace

void plugin_failed(const ExecPlugin& plugin, std::string_view cause) {
  throw Failure(fmt::format("the credential plugin {} {}", plugin.command, cause));
}

std::string run_plugin(const ExecPlugin& plugin, const std::stop_token& stop) {
  const PluginDeadline deadline{
      .time = plugin.interactive ? SteadyTime::max() : system_clock().steady() + longest_plugin_run,
      .stop = stop};
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    plugin_failed(plugin, "cannot be started: " + std::generic_category().message(errno));
  }
  pid_t child = 0;
  const int error = spawn_plugin(plugin, ends[1], child);
  close(ends[1]);
  const auto output = read_plugin_output(ends[0], deadline);
  close(ends[0]);
  if (error != 0) {
    plugin_failed(plugin, fmt::format("cannot be started: {}{}{}", std::generic_category().message(error),
                                      plugin.install_hint.empty() ? "" : "; ", plugin.install_hint));
  }
  const auto ending = output ? await_plugin_exit(child, deadline) : std::nullopt;
  if (!ending) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    plugin_failed(plugin, deadline.passed() ? "was stopped: it ran for " + format_duration(longest_plugin_run)
                                            : "was stopped: it printed over 1 MiB");
  }
  if (!WIFEXITED(*ending)) {
    plugin_failed(plugin, "was killed");
  }
  if (WEXITSTATUS(*ending) != 0) {
    plugin_failed(plugin, fmt::format("ended with status {}", WEXITSTATUS(*ending)));
  }
  return *output;
}

}  // namespace queuegate::kube
