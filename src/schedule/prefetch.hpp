#pragma once

#include <vector>

#include "queuegate/ledger/workload_record.hpp"

namespace queuegate::schedule {

// A pass spends most of its time waiting for workloads' facts, which lie all over memory. So while it
// visits one item, the facts of later ones are fetched, a level of pointers at a time.
template <typename Item, typename FactsOf, typename Visit>
void visit_prefetched(const std::vector<Item>& items, FactsOf record_of, Visit visit) {
  constexpr std::size_t cache_line = 64;
  const auto fetch = [](const void* start, std::size_t size) {
    for (std::size_t offset = 0; offset < size; offset += cache_line) {
      __builtin_prefetch(static_cast<const char*>(start) + offset);
    }
  };
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (index + 6 < items.size()) {
      fetch(record_of(items[index + 6]), sizeof(WorkloadRecord));
      const std::vector<PodSetRecord>& later = record_of(items[index + 3])->pods;
      fetch(later.data(), later.size() * sizeof(PodSetRecord));
    }
    visit(items[index]);
  }
}

template <typename Visit>
void visit_prefetched(const std::vector<RecordPtr>& workloads, Visit visit) {
  visit_prefetched(workloads, [](const RecordPtr& record) { return record.get(); }, visit);
}

}  // namespace queuegate::schedule
