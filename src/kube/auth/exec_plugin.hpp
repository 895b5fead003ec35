#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/text/text.hpp"

namespace queuegate::kube {

struct ExecPlugin {
  std::string api_version;
  std::string command;
  Strings arguments;
  Labels environment;
  std::string install_hint;
  // Whether the plugin may ask questions at the terminal.
  bool interactive = false;
  // The cluster's details, or null unless the kubeconfig sets provideClusterInfo.
  Value cluster;
};

// Throws a Failure that names the plugin.
[[noreturn]] void plugin_failed(const ExecPlugin& plugin, std::string_view cause);

// Returns the plugin's standard output. A stop request kills the plugin. Throws Failure.
std::string run_plugin(const ExecPlugin& plugin, const std::stop_token& stop);

}  // namespace queuegate::kube
