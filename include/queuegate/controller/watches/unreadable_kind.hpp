#pragma once

#include <string>
#include <string_view>

#include "queuegate/base/text/concat.hpp"

namespace queuegate::controller {

// A custom kind that the cluster serves but queuegate cannot list and watch, while it can Jobs and Pods.
struct UnreadableKind {
  // A WorkloadRecord::kind.
  std::string kind;
  // Whether it keeps the ledger from granting.
  bool blocks = true;

  bool operator==(const UnreadableKind&) const = default;
};

// The flag that has queuegate go on without the kind.
inline std::string tolerating_flag(std::string_view kind) { return concat({"--tolerate-unreadable=", kind}); }

}  // namespace queuegate::controller
