#include "watches/node_watch.hpp"

#include "queuegate/schedule/schedule.hpp"

namespace queuegate::controller {

NodeWatch::NodeWatch(Replica& replica, const Clock& clock, Wakeup& changed)
    : replica_(replica), clock_(clock), changed_(changed) {
  replica.observe_pods(pods_);
}

// Deciding here lets a new leader use the list of Pods that its ledger needs anyway.
void NodeWatch::Source::begin_list() {
  on = on || schedule::needs_nodes(*watches.replica_.ledger().policy());
  watches.node_cache_.begin_list(kind);
}

void NodeWatch::Source::end_list() {
  if (on) {
    watches.node_cache_.end_list(kind);
    listed = true;
    watches.changed_.notify();
  }
}

void NodeWatch::Source::observe(JsonView object) {
  if (on && watches.node_cache_.observe(kind, object)) {
    watches.changed_.notify();
  }
}

void NodeWatch::Source::forget(JsonView object) {
  if (on && watches.node_cache_.forget(kind, object)) {
    watches.changed_.notify();
  }
}

void NodeWatch::follow_policy() {
  if (!schedule::needs_nodes(*replica_.ledger().policy())) {
    stop();
    return;
  }
  if (watcher_) {
    return;
  }
  nodes_.on = true;
  watcher_.emplace(replica_.client(), clock_,
                   kube::Collection{.api = {.version = "v1", .kind = "Node", .resource = "nodes"}}, nodes_);
  if (!pods_.on) {
    replica_.relist_pods();
  }
}

void NodeWatch::stop() {
  if (!watcher_ && !pods_.on) {
    return;
  }
  watcher_.reset();
  for (Source* source : {&nodes_, &pods_}) {
    source->on = false;
    source->listed = false;
  }
  node_cache_.clear();
}

schedule::NodeTable NodeWatch::table() const {
  return is_complete() ? node_cache_.table(replica_.ledger()) : schedule::NodeTable{.complete = false};
}

}  // namespace queuegate::controller
