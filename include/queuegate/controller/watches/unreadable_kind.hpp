#pragma once

#include <string>
#include <string_view>

#include "queuegate/base/text/concat.hpp"

namespace queuegate::controller {

// A custom kind that the cluster serves but queuegate cannot list and watch, though Jobs and Pods can be
// read.
struct UnreadableKind {
  // A WorkloadRecord::kind.
  std::string kind;
  // Whether the kind keeps the engine from granting.
  bool blocks = true;

  bool operator==(const UnreadableKind&) const = default;
};

// The flag that lets queuegate go on without the kind.
inline std::string tolerating_flag(std::string_view kind) { return concat({"--tolerate-unreadable=", kind}); }

}  // namespace queuegate::controller
