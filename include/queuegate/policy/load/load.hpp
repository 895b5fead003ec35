#pragma once

#include <vector>

#include "queuegate/manifest/document.hpp"
#include "queuegate/policy/model/policy.hpp"

namespace queuegate {

struct LoadOptions {
  // The kinds of Kueue that the cluster serves. Offline it is empty, and the kinds given count as known.
  Strings served_kueue_kinds;
  // The `definition` of queues of earlier policies. One that no live queue replaces is loaded as draining.
  Strings earlier_queues;
};

struct LoadedPolicy {
  // Null if any problem is an error.
  PolicyPtr policy;
  Problems problems;
};

// Reads files and folder trees, without the names that start with a dot and the tests/ folders.
Documents read_policy_documents(const Strings& paths);

// No documents make a valid policy with no queues. Of Kueue's objects with one name, the later wins.
LoadedPolicy load_policy(const Documents& documents, const LoadOptions& options = {});

}  // namespace queuegate
