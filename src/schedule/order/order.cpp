#include "order/order.hpp"

#include <algorithm>

#include "prefetch.hpp"
#include "queuegate/schedule/schedule.hpp"

namespace queuegate::schedule {

std::vector<RecordPtr> order_of_line(const LedgerSnapshot& snapshot) {
  struct Ranked {
    std::int64_t priority = 0;
    Time arrival;
    const RecordPtr* record = nullptr;
  };
  std::vector<Ranked> ranked;
  visit_prefetched(snapshot.workloads, [&](const RecordPtr& record) {
    if (is_in_line(*record)) {
      const auto queue = snapshot.policy->find_queue(record->queue, {.ns = record->ns, .user = record->user});
      ranked.push_back(
          {.priority = queue ? queue->spec->priority : 0, .arrival = arrival_of(*record), .record = &record});
    }
  });
  std::ranges::sort(ranked, [](const Ranked& one, const Ranked& other) {
    if (one.priority != other.priority) {
      return one.priority > other.priority;
    }
    return one.arrival != other.arrival ? one.arrival < other.arrival
                                        : (*one.record)->uid < (*other.record)->uid;
  });
  std::vector<RecordPtr> line;
  line.reserve(ranked.size());
  std::ranges::transform(ranked, std::back_inserter(line), [](const Ranked& each) { return *each.record; });
  return line;
}

}  // namespace queuegate::schedule
