#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <system_error>

#include "credentials.hpp"
#include "queuegate/base/clock.hpp"
#include "queuegate/base/finding.hpp"

namespace queuegate::kube {
namespace {

constexpr int plugin_silence_ms = 30'000;
constexpr std::size_t largest_plugin_output = std::size_t{1} << 20U;
// A plugin that fails, or whose answer is refused, is not run more often than this.
constexpr Seconds plugin_rest{1};

[[noreturn]] void plugin_failed(const ExecPlugin& plugin, std::string_view cause) {
  throw Failure(fmt::format("the credential plugin {} {}", plugin.command, cause));
}

Strings plugin_environment(const ExecPlugin& plugin) {
  Value info = Value::object({{"apiVersion", plugin.api_version},
                              {"kind", "ExecCredential"},
                              {"spec", Value::object({{"interactive", plugin.interactive}})}});
  if (plugin.cluster.node().exists()) {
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

// Gives 0 or an errno.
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

// Nothing if it stays silent or says too much.
std::optional<std::string> read_plugin_output(int descriptor, bool patient) {
  std::string output;
  std::array<char, PIPE_BUF> block{};
  while (output.size() <= largest_plugin_output) {
    pollfd readable{.fd = descriptor, .events = POLLIN};
    if (poll(&readable, 1, patient ? -1 : plugin_silence_ms) == 0) {
      break;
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

std::string run_plugin(const ExecPlugin& plugin) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    plugin_failed(plugin, "cannot be started: " + std::generic_category().message(errno));
  }
  pid_t child = 0;
  const int error = spawn_plugin(plugin, ends[1], child);
  close(ends[1]);
  const auto output = read_plugin_output(ends[0], plugin.interactive);
  close(ends[0]);
  if (error != 0) {
    plugin_failed(plugin, fmt::format("cannot be started: {}{}{}", std::generic_category().message(error),
                                      plugin.install_hint.empty() ? "" : "; ", plugin.install_hint));
  }
  if (!output) {
    kill(child, SIGKILL);
  }
  int ending = 0;
  waitpid(child, &ending, 0);
  if (!output) {
    plugin_failed(plugin, "was stopped: it was silent for 30 s or printed over 1 MiB");
  }
  if (!WIFEXITED(ending)) {
    plugin_failed(plugin, "was killed");
  }
  if (WEXITSTATUS(ending) != 0) {
    plugin_failed(plugin, fmt::format("ended with status {}", WEXITSTATUS(ending)));
  }
  return *output;
}

class ExecCredentials final : public Credentials {
 public:
  explicit ExecCredentials(ExecPlugin plugin) : plugin_(std::move(plugin)) {}

  Identity current() override {
    const std::scoped_lock lock(mutex_);
    const bool expired = expires_ && system_clock().now() >= *expires_;
    if (expired && system_clock().steady() >= rested_) {
      try {
        renew();
        failure_.clear();
      } catch (const Failure& failure) {
        failure_ = failure.what();
      }
      rested_ = system_clock().steady() + plugin_rest;
    }
    if (!failure_.empty()) {
      throw Failure(failure_);
    }
    return identity_;
  }

  void refused(const Identity& identity) override {
    const std::scoped_lock lock(mutex_);
    if (identity != identity_) {
      return;
    }
    if (!ever_refused_) {
      rested_ = {};
    }
    expires_ = Time{};
    ever_refused_ = true;
  }

 private:
  void renew() {
    const Value answer = parse_json(run_plugin(plugin_)).value_or(Value{});
    const Node given = answer["status"];
    Identity identity{.token = given["token"].str(),
                      .certificate_pem = given["clientCertificateData"].str(),
                      .key_pem = given["clientKeyData"].str()};
    if (identity.token.empty() && (identity.certificate_pem.empty() || identity.key_pem.empty())) {
      plugin_failed(plugin_, "printed no ExecCredential with a token, or a certificate and its key");
    }
    identity_ = std::move(identity);
    expires_ = parse_time(given["expirationTimestamp"].text());
  }

  const ExecPlugin plugin_;
  std::mutex mutex_;
  Identity identity_;
  std::string failure_;
  std::optional<Time> expires_ = Time{};
  SteadyTime rested_;
  // The first refusal is acted on at once.
  bool ever_refused_ = false;
};

}  // namespace

std::shared_ptr<Credentials> exec_credentials(ExecPlugin plugin) {
  return std::make_shared<ExecCredentials>(std::move(plugin));
}

}  // namespace queuegate::kube
