#pragma once

#include <chrono>

#include "queuegate/decide/decide.hpp"
#include "queuegate/net/http.hpp"
#include "queuegate/server/metrics/counters.hpp"
#include "queuegate/server/metrics/exposition.hpp"
#include "queuegate/server/webhook/webhook.hpp"

namespace queuegate::server {

// The metrics that count events as they happen. Any thread may call any method, and no method takes a lock.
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
  LabelledCounter decisions_;
  LabelledCounter findings_;
  LabelledCounter refusals_;
  LabelledCounter forwards_;
  Histogram mutations_;
  Histogram validations_;
  Histogram waits_;
};

}  // namespace queuegate::server
