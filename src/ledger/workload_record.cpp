#include "queuegate/ledger/workload_record.hpp"

namespace queuegate {

std::string WorkloadRecord::key_of(std::string_view kind, std::string_view ns, std::string_view name) {
  std::string key;
  key.reserve(kind.size() + ns.size() + name.size() + 2);
  key.append(kind).append("/").append(ns).append("/").append(name);
  return key;
}

std::int64_t WorkloadRecord::pod_count() const {
  std::int64_t count = 0;
  for (const PodSetRecord& group : pods) {
    count += group.count;
  }
  return count;
}

Resources WorkloadRecord::total() const { return total_of<PodSetRecord>(pods); }

}  // namespace queuegate
