#include "queuegate/ledger/workload_record.hpp"

namespace queuegate {

std::string Facts::key_of(std::string_view kind, std::string_view ns, std::string_view name) {
  std::string key;
  key.reserve(kind.size() + ns.size() + name.size() + 2);
  key.append(kind).append("/").append(ns).append("/").append(name);
  return key;
}

std::int64_t Facts::pod_count() const {
  std::int64_t count = 0;
  for (const PodGroup& group : pods) {
    count += group.count;
  }
  return count;
}

Resources Facts::total() const { return total_of<PodGroup>(pods); }

}  // namespace queuegate
