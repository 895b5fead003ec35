#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/server/metrics/exposition.hpp"

// Metrics that any thread can update without a lock.
namespace queuegate::server {

// A counter with one series for each combination of label values. Every series is declared before counting
// starts, so counting allocates nothing and a user's text can never add a series.
class LabelledCounter {
 public:
  // The values are in the order of the label names. The texts must outlive the counter.
  using LabelValues = std::initializer_list<std::string_view>;
  enum class Shown : std::uint8_t { always, once_counted };

  LabelledCounter(std::string_view name, std::string_view help, std::vector<std::string_view> label_names)
      : name_(name), help_(help), label_names_(std::move(label_names)) {}

  // The series are written in the order of these calls.
  void declare(LabelValues values, Shown shown = Shown::always);
  // Throws std::out_of_range if the series was not declared.
  void increment(LabelValues values);
  void write(Exposition& out) const;

 private:
  struct Series {
    std::vector<std::string_view> values;
    Shown shown = Shown::always;
    std::atomic<std::uint64_t> count = 0;
  };

  std::string_view name_;
  std::string_view help_;
  std::vector<std::string_view> label_names_;
  std::deque<Series> series_;
};

class Histogram {
 public:
  // The bounds are in seconds and ascending, and must outlive the histogram.
  explicit Histogram(std::span<const double> bounds) : bounds_(bounds), counts_(bounds.size() + 1) {}
  void observe(std::chrono::duration<double> time);
  void write(Exposition& out, const std::string& labels) const;

 private:
  std::span<const double> bounds_;
  std::vector<std::atomic<std::uint64_t>> counts_;
  std::atomic<double> sum_ = 0;
};

}  // namespace queuegate::server
