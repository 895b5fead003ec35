#include "watches/node_watch.hpp"

#include "queuegate/schedule/schedule.hpp"

namespace queuegate::sync {

NodeFeed::NodeFeed(Replica& replica, const Clock& clock, kube::Wakeup& changed)
    : replica_(replica), clock_(clock), changed_(changed) {
  replica.observe_pods(pods_);
}

// Deciding here lets a new leader use the list of Pods that its ledger needs anyway.
void NodeFeed::Source::begin_list() {
  on = on || dispatch::needs_nodes(*feed.replica_.ledger().policy());
  feed.book_.begin_list(kind);
}

void NodeFeed::Source::end_list() {
  if (on) {
    feed.book_.end_list(kind);
    listed = true;
    feed.changed_.notify();
  }
}

void NodeFeed::Source::observe(Node object) {
  if (on && feed.book_.observe(kind, object)) {
    feed.changed_.notify();
  }
}

void NodeFeed::Source::forget(Node object) {
  if (on && feed.book_.forget(kind, object)) {
    feed.changed_.notify();
  }
}

void NodeFeed::follow_policy() {
  if (!dispatch::needs_nodes(*replica_.ledger().policy())) {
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

void NodeFeed::stop() {
  if (!watcher_ && !pods_.on) {
    return;
  }
  watcher_.reset();
  for (Source* source : {&nodes_, &pods_}) {
    source->on = false;
    source->listed = false;
  }
  book_.clear();
}

dispatch::NodeTable NodeFeed::table() const {
  return is_complete() ? book_.table(replica_.ledger()) : dispatch::NodeTable{.complete = false};
}

}  // namespace queuegate::sync
