#pragma once

#include <string>
#include <string_view>

#include "cluster/cluster_view.hpp"

namespace queuegate::cli {

// Submits each workload of a manifest as a server-side dry run, which stores nothing. Returns
// {"problems": [...], "results": [...]}. `ns` is for documents that name no namespace.
Value dry_run(const ClusterView& cluster, std::string_view manifest, const std::string& ns);

}  // namespace queuegate::cli
