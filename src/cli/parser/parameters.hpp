#pragma once

#include "queuegate/cli/command.hpp"

// The flags that several commands share.
namespace queuegate::cli {

inline Parameter policy_flag() {
  return {.name = "--policy",
          .value_name = "PATH",
          .help = "A policy file or folder; may be repeated",
          .repeats = true};
}

inline Parameter kubeconfig_flag() {
  return {.name = "--kubeconfig",
          .value_name = "FILE",
          .help = "The kubeconfig; by default found as kubectl does"};
}

inline Parameter context_flag() {
  return {.name = "--context", .value_name = "NAME", .help = "The kubeconfig's context to use"};
}

inline Parameter output_flag(Strings formats = {"text", "json"}) {
  return {.name = "--output",
          .short_name = "-o",
          .value_name = "FORMAT",
          .help = "The output format",
          .default_value = "text",
          .choices = std::move(formats)};
}

}  // namespace queuegate::cli
