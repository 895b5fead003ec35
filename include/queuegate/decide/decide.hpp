#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/json/json.hpp"
#include "queuegate/ledger/ledger.hpp"
#include "queuegate/policy/model/policy.hpp"
#include "queuegate/workload/cluster_state.hpp"

namespace queuegate {

// All that a decision reads besides the object.
struct DecisionContext {
  const Policy& policy;
  const ClusterState& cluster;
  const Ledger& ledger;
  Time now;
};

struct Submission {
  // With the API server's defaults.
  JsonView object;
  // Nothing for a create.
  JsonView old_object;
  std::string ns;
  // Empty only offline, when none was given.
  std::string user;
  Strings groups;
  // Its place in the line, should it be held. Without one, the object's own stamp is kept, else now.
  std::optional<Time> arrival;
  // Offline, when neither the manifest nor a flag gave one, so that findings can name the flag.
  bool namespace_assumed = false;
};

enum class Verdict : std::uint8_t { allow, hold, deny, skip };
std::string_view name_of(Verdict verdict);

struct Decision {
  // `hold` if it has to wait. One that passes through the line with room is `allow`.
  Verdict verdict = Verdict::skip;
  Findings findings;
  // The refusal may not hold a moment later.
  bool temporary = false;
  // The refusal rests on one of Kueue's objects that may have been made a moment ago.
  bool misses_kueue_object = false;
  // It comes from a trusted controller.
  bool from_controller = false;

  std::string queue;
  Strings flavors;
  // Whom it is charged to.
  std::string user;
  std::int64_t pods = 0;
  Resources total;
  // The worst case, where the queue has a budget.
  std::optional<Money> cost;
  // What to reserve. Absent if the request adds nothing to the ledger.
  std::optional<ChargeRequest> charge_request;
};

struct Mutation {
  // With the edits and the stamps.
  Value object;
  // For a create, what judge() would say of that object at this moment.
  Decision decision;
  // About the edits of an update, which judge() cannot see.
  Findings warnings;
};

// Picks the queue and the flavor, and makes the edits. Placing its own output changes nothing.
Mutation mutate(const DecisionContext& context, const Submission& submission);

// Judges an object that place() has been through, in the queue and flavor that it was given.
Decision validate(const DecisionContext& context, const Submission& submission);

// Reserves the claim of a judgement that passed. Turns it into a refusal if the room has gone meanwhile.
void reserve(Ledger& ledger, Decision& decision, bool dry_run);

}  // namespace queuegate
