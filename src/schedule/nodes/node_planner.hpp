#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "nodes/node_capacities.hpp"
#include "nodes/soonest_nodes.hpp"
#include "obstacle.hpp"
#include "queuegate/ledger/ledger.hpp"

namespace queuegate::dispatch {

// How one held workload stands with the nodes.
struct NodeFit {
  Asks asks;
  Spread spread;
  std::optional<Obstacle> obstacle;
};

// The nodes' part in a pass: first what released workloads have or are about to get, then the held ones
// in their order.
class NodeLine {
 public:
  NodeLine(const LedgerSnapshot& snapshot, const NodeTable& table, const NodePlan& earlier);

  // Only whether the empty nodes could hold it.
  NodeFit fit_ever(const Facts& held);
  NodeFit fit(const Facts& held);
  void release(const Facts& held, const Spread& spread);

  // The nodes to keep for a workload, unless some that it could use are kept for one ahead of it.
  std::optional<Prospect> choose(const Facts& held, Asks asks);
  [[nodiscard]] bool is_free(const Spread& spread);
  Strings keep(const Facts& held, const Prospect& prospect);

  NodePlan finish();
  [[nodiscard]] std::optional<Time> review_at() const { return review_at_; }

  // After finish(), in the order of the line: each one takes the room that it is foreseen to get. The work
  // is bounded, so on a large cluster only the head of the line has an answer.
  std::optional<Time> foresee(const Facts& held, const Asks& asks);

 private:
  struct Released {
    const Facts* facts = nullptr;
    std::vector<const ClusterPod*> bound;
    std::vector<const ClusterPod*> unbound;
  };

  std::vector<Released> seat_pods(const NodeTable& table);
  void seat(const ClusterPod& pod, const Facts* workload);
  Landing& landing_of(const Released& released);
  Asks unbound_asks(const Released& released, bool settled);
  void land(const Released& released);
  bool keep_for_stranded(const Released& released, const Asks& asks);
  Asks asks_of(const Facts& facts);
  void promise(const Facts& facts, const Spread& spread);

  const LedgerSnapshot& snapshot_;
  const NodePlan& earlier_;
  bool complete_;
  NodeRooms rooms_;
  NodePlan plan_;
  std::unordered_set<std::string_view> earlier_holders_;
  // By workload uid: the nodes on which it has room in this pass.
  std::unordered_map<std::string, std::vector<std::size_t>> given_;
  std::optional<Time> review_at_;
  std::size_t nodes_foreseen_ = 0;
};

}  // namespace queuegate::dispatch
