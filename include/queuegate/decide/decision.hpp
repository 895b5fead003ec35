#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/json/json.hpp"
#include "queuegate/decide/costs.hpp"
#include "queuegate/ledger/ledger.hpp"
#include "queuegate/workload/workload.hpp"

// What goes into a decision, and what comes out of it.
namespace queuegate {

struct Submission {
  // With the API server's defaults.
  JsonView object;
  // Empty for a create.
  JsonView old_object;
  std::string ns;
  // Empty only offline, when no user was given.
  std::string user;
  Strings groups;
  // The workload's time of arrival in the line, should it be held. nullopt: the time in its stamp, or now.
  std::optional<Time> arrival;
  // Offline, neither the manifest nor a flag gave the namespace, so a finding should name the flag.
  bool namespace_assumed = false;
  // The update comes through the scale subresource, where no user is trusted and no edit can be made.
  bool is_scaling = false;
  // `object` outlives the Mutation, whose own object may then be an overlay of it and not a whole copy.
  bool outlives_mutation = false;
};

enum class Verdict : std::uint8_t {
  // This includes a workload that passes through the line with no wait.
  allow,
  // The workload is stored, and has to wait.
  hold,
  deny,
  // The answer needs the ledger, which is not synced. Only the engine gives this verdict.
  retry,
  // The object is of no gated kind.
  skip,
};
std::string_view name_of(Verdict verdict);

struct Decision {
  Verdict verdict = Verdict::skip;
  Findings findings;
  // The denial may not hold a moment later.
  bool temporary = false;
  // The denial rests on the lack of one of Kueue's objects, which may have been made a moment ago.
  bool misses_kueue_object = false;
  // The request comes from a trusted controller.
  bool from_controller = false;
  // An operator was refused, and will tell nobody. The refusal is to be posted as an Event on this object.
  std::optional<Owner> post_on;

  std::string queue;
  Strings flavors;
  // The user whom the workload is charged to.
  std::string user;
  std::int64_t pods = 0;
  Resources total;
  // The worst case in each budget, in the order of Charges::bills.
  Costs costs;
  // nullopt: the request adds nothing to the ledger.
  std::optional<ChargeRequest> charge_request;

  [[nodiscard]] bool is_allowed() const { return verdict != Verdict::deny && verdict != Verdict::retry; }
};

struct Mutation {
  // With the edits and the stamps.
  Value object;
  // For a create, what validation would say of that object at this moment.
  Decision decision;
  // Warnings about the edits of an update, which validation cannot see.
  Findings warnings;
};

}  // namespace queuegate
