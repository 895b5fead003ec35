#include "queuegate/ledger/workload_record.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace queuegate {

Resources PodSetRecord::total() const {
  Resources sum = per_pod.times(count);
  return count > 0 ? sum += shared : sum;
}

Resources PodSetRecord::on_node() const { return Resources(per_pod) -= uncertain; }

bool has_same_requests(const std::vector<PodSetRecord>& one, const std::vector<PodSetRecord>& other) {
  return std::ranges::equal(one, other, [](const PodSetRecord& first, const PodSetRecord& second) {
    return first.per_pod == second.per_pod && first.shared == second.shared;
  });
}

std::string ledger_kind(const ApiResource& api) {
  const bool is_job = api.group == job_kind().api.group && api.kind == job_kind().api.kind;
  return is_job || api.group.empty() ? api.kind : api.kind + "." + api.group;
}

std::string WorkloadRecord::key_of(std::string_view kind, std::string_view ns, std::string_view name) {
  std::string key;
  key.reserve(kind.size() + ns.size() + name.size() + 2);
  key.append(kind).append("/").append(ns).append("/").append(name);
  return key;
}

std::string pod_group_uid(std::string_view ns, std::string_view user, std::string_view group) {
  return fmt::format("{}/{}-{:016x}", ns, group, stable_hash(user));
}

std::int64_t WorkloadRecord::pod_count() const {
  return peak_of<PodSetRecord>(pods, [](const PodSetRecord& set) { return set.count; });
}

Resources WorkloadRecord::total() const {
  Resources sum = peak_of<PodSetRecord>(pods, [](const PodSetRecord& set) { return set.total(); });
  if (line_request) {
    sum += line_request->resources;
  }
  return sum;
}

std::optional<Seconds> WorkloadRecord::longest_run() const {
  return cut_off && (!wall_time || *cut_off < *wall_time) ? cut_off : wall_time;
}

const LineRequest& WorkloadRecord::request() const {
  static const LineRequest nothing;
  return line_request ? *line_request : nothing;
}

}  // namespace queuegate
