#pragma once

#include <cstddef>
#include <mutex>
#include <string>

#include "queuegate/ledger/ledger.hpp"
#include "queuegate/server/metrics/exposition.hpp"

namespace queuegate::server {

// Queues can have templated names, so their number is not bounded by the policy.
inline constexpr std::size_t most_series_per_metric = 2000;

// Workloads, limits and budgets. No label names a user: of the accounts that one limit or budget keeps per
// user, namespace or label value, the fullest is shown.
void write_usage(Exposition& out, const LedgerSnapshot& snapshot);

// The same for a live ledger. A snapshot of a large one holds reviews up, so the text is kept for many
// times as long as it took to make, however often it is scraped. Safe to share between threads.
class UsageMetrics {
 public:
  explicit UsageMetrics(const Ledger& ledger) : ledger_(ledger) {}
  std::string text();

 private:
  const Ledger& ledger_;
  std::mutex mutex_;
  std::string text_;
  SteadyTime fresh_until_;
};

}  // namespace queuegate::server
