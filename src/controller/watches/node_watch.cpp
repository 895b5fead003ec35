#include "watches/node_watch.hpp"

namespace queuegate::controller {

void NodeWatch::follow_policy() {
  if (!engine_.needs_nodes()) {
    stop();
    return;
  }
  // The engine wants a list after a policy with waitForNodes, even one that came and went between two calls.
  if (!watcher_ || engine_.awaits_first_list(api_)) {
    watcher_.reset();
    engine_.begin_list(api_);
    watcher_.emplace(client_, clock_, kube::Collection{.api = api_}, static_cast<kube::Observer&>(*this));
  }
  if (engine_.awaits_first_list(pod_kind().api)) {
    relist_pods_();
  }
}

}  // namespace queuegate::controller
