#pragma once

#include <cstdint>
#include <vector>

#include "queuegate/ledger/workload_record.hpp"

namespace queuegate {

enum class PendingFor : std::uint8_t {
  // A create or an update that a review allowed.
  review,
  release,
  // The pods that a workload may have had when it was stopped or deleted.
  unseen_pods,
};

// A charge for something that the watches have not shown yet.
struct PendingCharge {
  RecordPtr record;
  // For an update or a release, the resourceVersion that it replaces.
  std::string replaces;
  // The user or controller whose cap on pending charges this one counts against.
  std::string maker;
  SteadyTime expires;
  PendingFor purpose = PendingFor::review;

  [[nodiscard]] bool is_grant() const { return purpose != PendingFor::unseen_pods; }
};

// All that is known of one object's name. An entry counts once, at the largest of its charges.
struct Entry {
  RecordPtr stored;
  // `stored` with its real pods, where those are more than its spec explains. Null otherwise.
  RecordPtr with_pods;
  std::vector<PendingCharge> pending_charges;
  // The list in which `stored` was last seen.
  std::uint32_t list = 0;
  // The object's owner is charged in its place.
  bool covered = false;

  [[nodiscard]] const RecordPtr& charged() const { return with_pods ? with_pods : stored; }
  // What the stored object is charged, or null if it does not count by itself.
  [[nodiscard]] const WorkloadRecord* counted() const {
    return stored && !covered && !stored->is_intermediate_owner ? charged().get() : nullptr;
  }
};

}  // namespace queuegate
