#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "queuegate/base/runtime/shared_list.hpp"
#include "queuegate/base/text/name.hpp"
#include "queuegate/base/text/text.hpp"
#include "queuegate/base/units/resources.hpp"
#include "queuegate/base/units/time.hpp"
#include "queuegate/workload/kind.hpp"
#include "queuegate/workload/line_request.hpp"
#include "queuegate/workload/node_demands.hpp"
#include "queuegate/workload/phases.hpp"

namespace queuegate {

// Equal pods of one workload.
struct PodSetRecord {
  std::int64_t count = 0;
  Resources per_pod;
  Strings flavors;
  // Never null. The ledger shares equal demands between records.
  std::shared_ptr<const NodeDemands> demands;
  // The demands before the flavor was injected. Set only while a release could still choose another flavor.
  std::shared_ptr<const NodeDemands> own_demands;
  // See PodSet for these two.
  Resources shared;
  Resources uncertain;
  Phases phases = 0;

  [[nodiscard]] Resources total() const;
  // What a node must have free for one pod.
  [[nodiscard]] Resources on_node() const;
  // The demands are compared by address.
  bool operator==(const PodSetRecord&) const = default;
};

// Whether each pod of one list asks for the same as its counterpart. The counts may differ.
bool has_same_requests(const std::vector<PodSetRecord>& one, const std::vector<PodSetRecord>& other);

enum class WorkloadState : std::uint8_t {
  // Its owner has suspended the workload, and it has no pods. For a Pod: it is gated until its owner's
  // release.
  suspended,
  // The workload waits in the line, and has no pods.
  held,
  // The workload may start at any moment with no word from queuegate, as a Job that Kueue has queued may.
  starting,
  // The workload's wall time is running.
  running,
  // The workload is suspended or held, but some of its pods have not ended yet.
  stopping,
  finished,
};

enum class RecordRole : std::uint8_t {
  workload,
  // The workload's size is that of its children. Its own pods stand for the children that are still to come.
  wrapper,
  // The ledger makes this record from the members of a pod group, and sizes it like a wrapper.
  pod_group,
  // The object is not charged. It joins its owner to its children, or tells its children who the user is.
  intermediate_owner,
  // Kueue's Workload for the owner. Its state is `suspended` while it is deactivated.
  kueue_workload,
};

// What a held workload's release should wait for.
enum class Awaited : std::uint8_t {
  nothing,
  // The children of a wrapper, which give its true size.
  children,
  // A Workload, which would show that Kueue manages the workload and will resume it.
  kueue_workload,
  // The rest of a pod group.
  members,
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
  // The kind that the person submitted: "CronJob" for a CronJob's Job.
  Name submitted_kind;
  // Only the labels that the policy counts by.
  std::vector<std::pair<std::string, std::string>> labels;
  // The rules with limits whose `when` the workload meets.
  Strings conditional_rules;
  // The controller, wrapper or pod group that may be charged in this object's place.
  std::string owner_uid;
  // For a Pod that makes further pods, as Spark's driver does: the user name of its service account.
  Name pod_maker;

  // The ledger shares equal lists between records.
  SharedList<PodSetRecord> pods;
  std::optional<Seconds> wall_time;
  // For a pod that is being deleted: the time from its start to the end of its grace period.
  std::optional<Seconds> cut_off;
  // Null if the workload has none of the annotations. See request().
  std::shared_ptr<const LineRequest> line_request;

  Time created;
  // The time of arrival in the line, for as long as the object has the marks of a hold.
  std::optional<Time> held_since;
  std::optional<Time> started;
  std::optional<Time> ended;
  WorkloadState state = WorkloadState::suspended;
  // The workload has finished without success.
  bool failed = false;
  // The object has a deletionTimestamp, which it can get in any state.
  bool deleting = false;
  RecordRole role = RecordRole::workload;
  Awaited awaited = Awaited::nothing;
  // For a member of a pod group: the group's size. Such a record has as many pods as the whole group until
  // the ledger takes it.
  std::int32_t group_size = 0;
  // The workload is held, and Kueue may resume it and its children all the same.
  bool may_resume_while_held = false;
  // Kueue will not start the workload until somebody activates it, so it is on no account.
  bool is_deactivated = false;
  // `conditional_rules` are those that counted the object's owner, and count whatever the rules now match.
  bool inherits_rules = false;
  // Set for an update that makes the workload larger or longer. A budget must then check its cost again.
  bool has_grown = false;
  // A pass has left the held workload waiting, so it is not about to be released.
  bool was_left_waiting = false;
  // The object is a Pod that a Job made, and that has no owner any more.
  bool has_lost_job = false;

  // The workload has pods or may get some, so it counts against the limits that make others wait.
  [[nodiscard]] bool is_released() const {
    return state == WorkloadState::starting || is_running() || state == WorkloadState::stopping;
  }
  [[nodiscard]] bool is_running() const { return state == WorkloadState::running; }
  [[nodiscard]] bool is_finished() const { return state == WorkloadState::finished; }
  [[nodiscard]] bool is_charged() const {
    return role != RecordRole::intermediate_owner && role != RecordRole::kueue_workload;
  }
  [[nodiscard]] bool is_sized_by_children() const {
    return role == RecordRole::wrapper || role == RecordRole::pod_group;
  }

  // "kind/namespace/name".
  [[nodiscard]] std::string key() const { return key_of(kind, ns, name); }
  static std::string key_of(std::string_view kind, std::string_view ns, std::string_view name);
  [[nodiscard]] std::int64_t pod_count() const;
  // With the job-wide resources.
  [[nodiscard]] Resources total() const;
  // The wall time, or less for a pod that is being deleted.
  [[nodiscard]] std::optional<Seconds> longest_run() const;
  [[nodiscard]] const LineRequest& request() const;
};

// The `owner_uid` of the members of a pod group. Each user's pods form a group of their own.
std::string pod_group_uid(std::string_view ns, std::string_view user, std::string_view group);

using RecordPtr = std::shared_ptr<const WorkloadRecord>;

// The kind's name as WorkloadRecord::kind has it.
std::string ledger_kind(const ApiResource& api);

}  // namespace queuegate
