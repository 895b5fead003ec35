#include "queuegate/server/metrics/metrics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace queuegate::server {
namespace {

constexpr std::array review_bounds{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01,
                                   0.025,  0.05,    0.1,    0.25,  1.0,    2.5,   10.0};
constexpr std::array wait_bounds{1.0,    10.0,    60.0,    300.0,   900.0,    1800.0,
                                 3600.0, 14400.0, 43200.0, 86400.0, 259200.0, 604800.0};

// The verdicts in their own order, then the refusal that is to be tried again.
constexpr std::array<std::string_view, 5> outcome_names{"allow", "hold", "deny", "skip", "retry"};
constexpr std::size_t retry_outcome = outcome_names.size() - 1;
constexpr std::array severities{Severity::error, Severity::warning};

constexpr std::array<std::string_view, 6> refusal_reasons{"malformed",    "too_large",  "too_slow",
                                                          "unauthorized", "overloaded", "internal_error"};

std::string_view reason_for(net::Status status) {
  switch (status) {
    case net::Status::too_large: return "too_large";
    case net::Status::request_timeout: return "too_slow";
    case net::Status::unauthorized:
    case net::Status::forbidden: return "unauthorized";
    case net::Status::too_many_requests:
    case net::Status::unavailable: return "overloaded";
    case net::Status::internal_error: return "internal_error";
    default: return "malformed";
  }
}

// The column after the codes' own.
std::size_t no_code_column() {
  static const std::size_t column = all_codes().size();
  return column;
}

std::size_t cell_of(std::size_t row, std::size_t column) { return (row * (no_code_column() + 1)) + column; }

std::string_view name_of_column(std::size_t column) {
  return column == no_code_column() ? "none" : name_of(static_cast<Code>(column));
}

// The finding that explains the verdict, so that each decision is counted once.
std::size_t leading_column(const Decision& decision) {
  const auto leading = std::ranges::find_if(decision.findings, [&](const Finding& finding) {
    return decision.verdict == Verdict::hold ? finding.code == Code::held
                                             : finding.severity == Severity::error;
  });
  return leading == decision.findings.end() ? no_code_column() : static_cast<std::size_t>(leading->code);
}

void increment(Counter& counter) { counter.fetch_add(1, std::memory_order_relaxed); }

double value_of(const Counter& counter) {
  return static_cast<double>(counter.load(std::memory_order_relaxed));
}

}  // namespace

void Histogram::observe(std::chrono::duration<double> time) {
  const auto bucket = std::ranges::lower_bound(bounds_, time.count()) - bounds_.begin();
  increment(counts_[static_cast<std::size_t>(bucket)]);
  sum_.fetch_add(time.count(), std::memory_order_relaxed);
}

void Histogram::write(Exposition& out, const std::string& labels) const {
  double total = 0;
  for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
    total += value_of(counts_[bucket]);
    const std::string bound = bucket < bounds_.size() ? fmt::to_string(bounds_[bucket]) : "+Inf";
    out.sample(labels + (labels.empty() ? "" : ",") + metric_labels({{"le", bound}}), total, "_bucket");
  }
  out.sample(labels, sum_.load(std::memory_order_relaxed), "_sum");
  out.sample(labels, total, "_count");
}

Metrics::Metrics()
    : decisions_(cell_of(outcome_names.size(), 0)),
      findings_(cell_of(severities.size(), 0)),
      refusals_(refusal_reasons.size()),
      mutations_(review_bounds),
      validations_(review_bounds),
      waits_(wait_bounds) {}

void Metrics::count_decision(const Decision& decision) {
  const bool is_retried = decision.verdict == Verdict::deny && decision.temporary;
  const std::size_t outcome = is_retried ? retry_outcome : static_cast<std::size_t>(decision.verdict);
  increment(decisions_.at(cell_of(outcome, leading_column(decision))));
  for (const Finding& finding : decision.findings) {
    increment(findings_.at(
        cell_of(static_cast<std::size_t>(finding.severity), static_cast<std::size_t>(finding.code))));
  }
}

void Metrics::count_review(Phase phase, std::chrono::duration<double> time) {
  (phase == Phase::mutate ? mutations_ : validations_).observe(time);
}

void Metrics::count_refusal(net::Status status) {
  const auto index = std::ranges::find(refusal_reasons, reason_for(status)) - refusal_reasons.begin();
  increment(refusals_.at(static_cast<std::size_t>(index)));
}

void Metrics::count_forward(bool answered) { increment(answered ? forwards_answered_ : forwards_failed_); }

void Metrics::write(Exposition& out) const {
  write_decisions(out);
  write_requests(out);
  out.family("wait_duration_seconds", MetricType::histogram, "How long released workloads were held.");
  waits_.write(out, {});
}

void Metrics::write_decisions(Exposition& out) const {
  out.family("decisions_total", MetricType::counter, "Answers of /validate, by verdict and leading code.");
  for (std::size_t outcome = 0; outcome < outcome_names.size(); ++outcome) {
    for (std::size_t column = 0; column <= no_code_column(); ++column) {
      const double count = value_of(decisions_[cell_of(outcome, column)]);
      if (count > 0 || column == no_code_column()) {
        out.sample(metric_labels({{"verdict", outcome_names.at(outcome)}, {"code", name_of_column(column)}}),
                   count);
      }
    }
  }
  out.family("findings_total", MetricType::counter, "Errors and warnings in the answers of /validate.");
  for (const Severity severity : severities) {
    for (std::size_t column = 0; column < no_code_column(); ++column) {
      out.sample(metric_labels({{"code", name_of_column(column)}, {"severity", name_of(severity)}}),
                 value_of(findings_[cell_of(static_cast<std::size_t>(severity), column)]));
    }
  }
}

void Metrics::write_requests(Exposition& out) const {
  out.family("review_duration_seconds", MetricType::histogram, "From a review's last byte to its answer.");
  mutations_.write(out, metric_labels({{"phase", "mutate"}}));
  validations_.write(out, metric_labels({{"phase", "validate"}}));

  out.family("rejected_requests_total", MetricType::counter, "HTTPS requests that got an HTTP error.");
  for (std::size_t index = 0; index < refusal_reasons.size(); ++index) {
    out.sample(metric_labels({{"reason", refusal_reasons.at(index)}}), value_of(refusals_[index]));
  }

  out.family("forwarded_reviews_total", MetricType::counter, "Reviews that were passed on to the leader.");
  out.sample(metric_labels({{"result", "answered"}}), value_of(forwards_answered_));
  out.sample(metric_labels({{"result", "failed"}}), value_of(forwards_failed_));
}

}  // namespace queuegate::server
