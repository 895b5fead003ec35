#pragma once

#include <functional>
#include <vector>

#include "queuegate/ledger/workload_record.hpp"

namespace queuegate::schedule {

// Visits the items in order. Their records lie all over memory, so while one item is visited the records of
// later items are fetched into the cache. `scripts/bench dispatch` shows the gain.
template <typename Item, typename Visit, typename RecordOf = std::identity>
void visit_prefetched(const std::vector<Item>& items, Visit visit, RecordOf record_of = {}) {
  constexpr std::size_t cache_line = 64;
  const auto fetch = [](const void* start, std::size_t size) {
    for (std::size_t offset = 0; offset < size; offset += cache_line) {
      __builtin_prefetch(static_cast<const char*>(start) + offset);
    }
  };
  const auto record_at = [&](std::size_t index) -> const WorkloadRecord& {
    return *std::invoke(record_of, items[index]);
  };
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (index + 6 < items.size()) {
      // A record points to its list, and the list to its pod sets, so the three are fetched in that order.
      fetch(&record_at(index + 6), sizeof(WorkloadRecord));
      fetch(&record_at(index + 4).pods.items(), 1);
      const std::vector<PodSetRecord>& pods = record_at(index + 2).pods;
      fetch(pods.data(), pods.size() * sizeof(PodSetRecord));
    }
    visit(items[index]);
  }
}

}  // namespace queuegate::schedule
