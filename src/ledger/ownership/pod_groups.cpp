#include "ownership/pod_groups.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "queuegate/base/text/concat.hpp"

namespace queuegate {
namespace {

void add_member(WorkloadRecord& group, const PodGroups::Member& member) {
  const WorkloadRecord& pod = *member.record;
  group.group_size = std::max(group.group_size, pod.group_size);
  group.created = std::min(group.created, pod.created);
  group.wall_time =
      group.wall_time && pod.wall_time ? std::max(group.wall_time, pod.wall_time) : std::nullopt;
  group.deleting = group.deleting && (pod.deleting || !member.is_stored);
  for (const std::string& rule : pod.conditional_rules) {
    add_once(group.conditional_rules, rule);
  }
  // What an admin does to one member is done to the group.
  if (pod.request().admin.verb != AdminVerb::release && group.request().admin.verb != AdminVerb::hold) {
    group.line_request = pod.line_request;
  }
  if (pod.is_running()) {
    group.state = WorkloadState::running;
    group.started = group.started && pod.started ? std::min(group.started, pod.started) : pod.started;
  } else if (pod.is_released() && !group.is_running()) {
    group.state = WorkloadState::starting;
  }
}

}  // namespace

bool arrived_before(const WorkloadRecord& first, const WorkloadRecord& second) {
  return std::pair(first.held_since.value_or(first.created), std::string_view(first.name)) <
         std::pair(second.held_since.value_or(second.created), std::string_view(second.name));
}

std::string PodGroups::key_of(const std::string& group_uid) {
  return concat({pod_group_kind, "/", group_uid});
}

void PodGroups::note(const WorkloadRecord& member) {
  forget(member.key());
  if (member.is_finished()) {
    finished_[member.owner_uid][member.key()] = member.failed;
    group_of_finished_[member.key()] = member.owner_uid;
  }
}

std::string PodGroups::forget(const std::string& key) {
  const auto known = group_of_finished_.extract(key);
  if (!known) {
    return {};
  }
  if (auto& members = finished_[known.mapped()]; members.erase(key) > 0 && members.empty()) {
    finished_.erase(known.mapped());
  }
  return known.mapped();
}

WorkloadRecord PodGroups::record_of(const std::vector<Member>& members, const WorkloadRecord* earlier) const {
  const WorkloadRecord& first = *std::ranges::min(members, [](const Member& one, const Member& other) {
                                   return arrived_before(*one.record, *other.record);
                                 }).record;
  WorkloadRecord group = first;
  group.kind = pod_group_kind;
  group.uid = std::exchange(group.owner_uid, "");
  group.name = group.uid.substr(group.ns.str().size() + 1);
  group.role = RecordRole::pod_group;
  group.state = WorkloadState::held;
  group.started.reset();
  group.deleting = true;
  std::ranges::for_each(members, [&group](const Member& member) { add_member(group, member); });
  if (group.is_running() && earlier != nullptr && earlier->is_running()) {
    group.started = earlier->started;
  }

  std::int64_t seen = std::ranges::count(members, true, &Member::is_stored);
  std::int64_t places = group.group_size;
  if (const auto finished = finished_.find(group.uid); finished != finished_.end()) {
    seen += std::ssize(finished->second);
    places -= std::ranges::count(std::views::values(finished->second), false);
  }
  group.pods.edit().front().count = std::max<std::int64_t>(places, 0);
  if (group.is_released()) {
    group.held_since.reset();
  }
  if (group.is_released() || seen >= group.group_size) {
    group.awaited = Awaited::nothing;
  }
  group.group_size = 0;
  return group;
}

}  // namespace queuegate
