#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "queuegate/base/text/name.hpp"
#include "queuegate/base/text/text.hpp"
#include "queuegate/base/units/resources.hpp"
#include "queuegate/base/units/time.hpp"
#include "queuegate/workload/node_demands.hpp"

namespace queuegate {

struct PodSetRecord {
  std::int64_t count = 0;
  Resources per_pod;
  Strings flavors;
  // Never null. The ledger shares equal ones.
  std::shared_ptr<const NodeDemands> demands;
  // Before the flavor was injected. Set only while a release could still choose another.
  std::shared_ptr<const NodeDemands> own_demands;
};

// All that the ledger keeps of one object.
struct WorkloadRecord {
  // "Job", "Pod", and for a custom kind "JobSet.jobset.x-k8s.io".
  Name kind;
  Name ns;
  std::string name;
  std::string uid;
  std::string resource_version;
  std::int64_t generation = 0;

  Name queue;
  Name routed_from;
  Name user;
  Strings groups;
  // What the person submitted: "CronJob" for its Job.
  Name submitted_kind;
  // Only those that a limit counts by.
  std::vector<std::pair<std::string, std::string>> labels;
  // The rules with limits whose `when` it meets.
  Strings conditional_rules;
  // The controller that may be charged in its place. Empty for one that was judged by itself.
  std::string owner_uid;

  std::vector<PodSetRecord> pods;
  std::optional<Seconds> wall_time;

  Time created;
  // Its place in the line, while it is held.
  std::optional<Time> held_since;
  std::optional<Time> started;
  std::optional<Time> ended;
  // Free to run, so that it counts against the limits that make others wait.
  bool released = false;
  bool running = false;
  bool finished = false;
  bool deleting = false;
  // It has no pods of its own, and only joins its owner to its children.
  bool is_intermediate_owner = false;

  // "kind/namespace/name".
  [[nodiscard]] std::string key() const { return key_of(kind, ns, name); }
  static std::string key_of(std::string_view kind, std::string_view ns, std::string_view name);
  [[nodiscard]] std::int64_t pod_count() const;
  [[nodiscard]] Resources total() const;
};

using RecordPtr = std::shared_ptr<const WorkloadRecord>;

}  // namespace queuegate
