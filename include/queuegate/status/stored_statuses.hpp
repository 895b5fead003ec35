#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "queuegate/status/queue_status.hpp"

namespace queuegate::status {

struct StatusWrite {
  std::string ns;
  std::string name;
  // A null status deletes the object.
  Value status;
  Time as_of;

  // The body of a server-side apply.
  [[nodiscard]] Value object() const;
};

// Remembers a hash of each stored QueueStatus, and chooses which objects to write next. It does no I/O.
//
// Every namespace has its own copy of the figures that it shares with others: the totals of limits and
// budgets, and the places, messages and estimates in the line. One Job's end moves those figures in every
// copy, so the writes fall into three groups, in this order:
//
//   1. A namespace's own workloads changed. Such a status is always written.
//   2. Only shared figures changed. Such a refresh costs one credit. Each write of the first group earns
//      ten credits, and ten seconds earn one. Refreshes go by turns to the status that is nearest the head
//      of a line and to the oldest status.
//   3. The policy or the set of namespaces changed, and the status has no workloads. Such a status is always
//      written.
//
// For example, 1,000 namespaces each have a Job in one line. A running Job ends and the next Job starts.
// Two statuses are written for that, and they earn 20 refreshes. With the 20 credits that a quiet time can
// save up, that makes 42 writes. The other statuses keep their older figures, and say their age.
class StoredStatuses {
 public:
  static constexpr int credits_per_change = 10;
  static constexpr Seconds time_per_credit{10};
  static constexpr int most_saved_credits = 20;

  // A list of the cluster's QueueStatus objects is a clear(), and then an observe() for each object.
  void clear() { namespaces_.clear(); }
  void observe(JsonView object);

  // Chooses at most `most` writes. A namespace has statuses if it is gated or has workloads. The time taken
  // is linear in the workloads and the namespaces: only a few statuses without workloads are built in one
  // call.
  std::vector<StatusWrite> next_writes(const LedgerSnapshot& snapshot, const schedule::Plan& plan,
                                       const Strings& gated_namespaces, std::size_t most);
  // Whether some namespace has yet to be compared with the policy, so that another call may find more writes.
  [[nodiscard]] bool has_unchecked_namespaces() const;

  void written(const StatusWrite& write);
  // The write is chosen again, but after the others of its group.
  void failed(const StatusWrite& write);

 private:
  class Round;

  struct Object {
    std::uint64_t hash = 0;
    // The hash of the status without its shared figures.
    std::uint64_t own_hash = 0;
    // The time of the last write, whether or not that write succeeded.
    Time tried;
  };

  struct Namespace {
    // Both are keyed by the object's name.
    std::map<std::string, Object> objects;
    std::set<std::string> with_workloads;
    // The namespace is gated or has workloads.
    bool is_wanted = false;
    // The objects without workloads have been found to agree with the policy.
    bool is_checked = false;
  };

  void remember(const std::string& ns, const std::string& name, JsonView status, Time as_of);

  std::map<std::string, Namespace> namespaces_;
  PolicyPtr checked_policy_;
  // The namespaces at which the next searches for the third and the second group begin.
  std::string check_from_;
  std::string refresh_from_;
  double credits_ = 0;
  Time credited_at_;
  bool refresh_oldest_next_ = false;
};

}  // namespace queuegate::status
