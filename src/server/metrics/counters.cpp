#include "queuegate/server/metrics/counters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "queuegate/base/text/text.hpp"

namespace queuegate::server {

void LabelledCounter::declare(LabelValues values, Shown shown) {
  Series& series = series_.emplace_back();
  series.values = values;
  series.shown = shown;
}

// A counter has under a hundred series, and most comparisons end at the length of a value, so a scan is
// quick.
void LabelledCounter::increment(LabelValues values) {
  const auto found = std::ranges::find_if(
      series_, [&](const Series& series) { return std::ranges::equal(series.values, values); });
  if (found == series_.end()) {
    throw std::out_of_range(fmt::format("the counter {} has no such series", name_));
  }
  found->count.fetch_add(1, std::memory_order_relaxed);
}

void LabelledCounter::write(Exposition& out) const {
  out.family(name_, MetricType::counter, help_);
  for (const Series& series : series_) {
    const std::uint64_t count = series.count.load(std::memory_order_relaxed);
    if (count == 0 && series.shown == Shown::once_counted) {
      continue;
    }
    Strings labels;
    for (std::size_t index = 0; index < label_names_.size(); ++index) {
      labels.push_back(metric_labels({{label_names_[index], series.values.at(index)}}));
    }
    out.sample(join(labels, ","), static_cast<double>(count));
  }
}

void Histogram::observe(std::chrono::duration<double> time) {
  const auto bucket = std::ranges::lower_bound(bounds_, time.count()) - bounds_.begin();
  counts_[static_cast<std::size_t>(bucket)].fetch_add(1, std::memory_order_relaxed);
  sum_.fetch_add(time.count(), std::memory_order_relaxed);
}

void Histogram::write(Exposition& out, const std::string& labels) const {
  double total = 0;
  for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
    total += static_cast<double>(counts_[bucket].load(std::memory_order_relaxed));
    const std::string bound = bucket < bounds_.size() ? fmt::to_string(bounds_[bucket]) : "+Inf";
    out.sample(labels + (labels.empty() ? "" : ",") + metric_labels({{"le", bound}}), total, "_bucket");
  }
  out.sample(labels, sum_.load(std::memory_order_relaxed), "_sum");
  out.sample(labels, total, "_count");
}

}  // namespace queuegate::server
