#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <span>
#include <vector>

#include "queuegate/decide/decide.hpp"
#include "queuegate/net/http.hpp"
#include "queuegate/server/metrics/exposition.hpp"
#include "queuegate/server/webhook/webhook.hpp"

namespace queuegate::server {

using Counter = std::atomic<std::uint64_t>;

class Histogram {
 public:
  // In seconds, ascending. They must outlive it.
  explicit Histogram(std::span<const double> bounds) : bounds_(bounds), counts_(bounds.size() + 1) {}
  void observe(std::chrono::duration<double> time);
  void write(Exposition& out, const std::string& labels) const;

 private:
  std::span<const double> bounds_;
  std::vector<Counter> counts_;
  std::atomic<double> sum_ = 0;
};

// What is counted as it happens. Safe to share between threads, and takes no lock.
class Metrics {
 public:
  Metrics();

  void count_decision(const Decision& decision);
  void count_review(Phase phase, std::chrono::duration<double> time);
  void count_refusal(net::Status status);
  void count_forward(bool answered);
  void count_release(std::chrono::duration<double> waited) { waits_.observe(waited); }

  void write(Exposition& out) const;

 private:
  void write_decisions(Exposition& out) const;
  void write_requests(Exposition& out) const;

  // Each has a row of codes, which ends with "none", for each verdict or severity.
  std::vector<Counter> decisions_;
  std::vector<Counter> findings_;
  std::vector<Counter> refusals_;
  Counter forwards_answered_ = 0;
  Counter forwards_failed_ = 0;
  Histogram mutations_;
  Histogram validations_;
  Histogram waits_;
};

}  // namespace queuegate::server
