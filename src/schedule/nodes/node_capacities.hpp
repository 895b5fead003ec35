#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "capacity.hpp"
#include "nodes/packing.hpp"
#include "queuegate/schedule/nodes/node_table.hpp"

namespace queuegate::dispatch {

struct NodeRoom {
  const ClusterNode* node = nullptr;
  Room room;
  // With only its permanent pods, and that amount's index among the distinct ones.
  Resources empty;
  std::size_t size = 0;
  // From the pass before.
  const KeptNode* was_kept = nullptr;
  std::string holder_uid;
  // Its holder still lacks room, rather than only having pods on their way.
  bool draining = false;

  [[nodiscard]] bool is_guarded() const { return was_kept != nullptr || room.keep().has_value(); }
};

// The nodes through one pass.
class NodeRooms {
 public:
  struct Visitor {
    std::optional<Time> end;
    // For a released workload whose pods are yet to be made, and will be steered by the pass before.
    const Landing* steered = nullptr;
  };

  NodeRooms(const NodeTable& table, const NodePlan& earlier);

  [[nodiscard]] std::vector<NodeRoom>& nodes() { return nodes_; }
  // Null for a node that is gone or not usable.
  NodeRoom* find(const std::string& name);
  // Call it once the bound pods are in.
  void note_empty_sizes();

  Pool& pool_for(const NodeDemands& demands);
  Pool& pool_for(const std::shared_ptr<const NodeDemands>& demands);

  // Lowers the counts to what the empty nodes could hold. Gives a group of which they hold not one pod.
  const Ask* cap(Asks& asks);
  Spread spread_when_empty(Asks& asks);
  // As many of the pods as have room now.
  Spread spread(const Asks& asks, const Visitor& visitor);
  // The same, but if they do not all fit, only the count is of use, and that as an upper bound.
  Spread spread_whole(const Asks& asks, const Visitor& visitor);
  void take(const Spread& spread, std::optional<Time> end);

  [[nodiscard]] bool has_draining(const Asks& asks) const;
  void keep(const Spread& spread, const std::string& holder_uid, std::optional<Time> until);
  // For a holder that has taken its room, until its pods are bound.
  void guard(const Spread& spread, const std::string& holder_uid);

 private:
  void spread_unguarded(const Ask& ask, bool alone, Packing& packing);
  void spread_guarded(const Ask& ask, const Visitor& visitor, Packing& packing);
  NodeRoom& claim(std::size_t node, const std::string& holder_uid);

  std::vector<NodeRoom> nodes_;
  std::unordered_map<std::string_view, std::size_t> by_name_;
  std::vector<std::size_t> guarded_;
  std::deque<Pool> pools_;
  std::unordered_multimap<std::uint64_t, Pool*> pools_by_hash_;
  std::unordered_map<std::shared_ptr<const NodeDemands>, Pool*> pools_by_address_;
};

}  // namespace queuegate::dispatch
