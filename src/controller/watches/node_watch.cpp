#include "watches/node_watch.hpp"

namespace queuegate::controller {

void NodeWatch::follow_policy() {
  if (!engine_.needs_nodes()) {
    stop();
    return;
  }
  // The engine drops the nodes under a policy without waitForNodes, even if that policy came and went between
  // two calls.
  if (!watcher_ || engine_.awaits_first_list(api_)) {
    watcher_.reset();
    engine_.begin_list(api_);
    watcher_.emplace(client_, clock_, kube::Collection{.api = api_}, static_cast<kube::Observer&>(*this),
                     kube::WatchOptions{.timeout = timeout_});
  }
  if (engine_.awaits_first_list(pod_kind().api)) {
    relist_pods_();
  }
}

}  // namespace queuegate::controller
