#pragma once

#include <vector>

#include "queuegate/ledger/workload_record.hpp"

namespace queuegate::dispatch {

// A pass spends most of its time waiting for workloads' facts, which lie all over memory. So while it
// visits one item, the facts of later ones are fetched, a level of pointers at a time.
template <typename Item, typename FactsOf, typename Visit>
void visit_prefetched(const std::vector<Item>& items, FactsOf facts_of, Visit visit) {
  constexpr std::size_t cache_line = 64;
  const auto fetch = [](const void* start, std::size_t size) {
    for (std::size_t offset = 0; offset < size; offset += cache_line) {
      __builtin_prefetch(static_cast<const char*>(start) + offset);
    }
  };
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (index + 6 < items.size()) {
      fetch(facts_of(items[index + 6]), sizeof(Facts));
      const std::vector<PodGroup>& later = facts_of(items[index + 3])->pods;
      fetch(later.data(), later.size() * sizeof(PodGroup));
    }
    visit(items[index]);
  }
}

template <typename Visit>
void visit_prefetched(const std::vector<FactsPtr>& workloads, Visit visit) {
  visit_prefetched(workloads, [](const FactsPtr& facts) { return facts.get(); }, visit);
}

}  // namespace queuegate::dispatch
