#include "queuegate/server/metrics/metrics.hpp"

#include <algorithm>
#include <array>

namespace queuegate::server {
namespace {

constexpr std::array review_bounds{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01,
                                   0.025,  0.05,    0.1,    0.25,  1.0,    2.5,   10.0};
constexpr std::array wait_bounds{1.0,    10.0,    60.0,    300.0,   900.0,    1800.0,
                                 3600.0, 14400.0, 43200.0, 86400.0, 259200.0, 604800.0};

constexpr std::string_view no_code = "none";

std::string_view reason_for(net::Status status) {
  switch (status) {
    case net::Status::too_large: return "too_large";
    case net::Status::request_timeout: return "too_slow";
    case net::Status::unauthorized:
    case net::Status::forbidden: return "unauthorized";
    case net::Status::too_many_requests:
    case net::Status::unavailable: return "overloaded";
    case net::Status::internal_error: return "internal_error";
    case net::Status::ok:
    case net::Status::bad_request:
    case net::Status::not_found:
    case net::Status::method_not_allowed: break;
  }
  // The statuses that only cpp-httplib gives, such as 414, also end here.
  return "malformed";
}

// The code of the finding that explains the verdict, so that each decision is counted once.
std::string_view leading_code(const Decision& decision) {
  const auto leading = std::ranges::find_if(decision.findings, [&](const Finding& finding) {
    return decision.verdict == Verdict::hold ? finding.code == Code::held
                                             : finding.severity == Severity::error;
  });
  return leading == decision.findings.end() ? no_code : name_of(leading->code);
}

}  // namespace

Metrics::Metrics()
    : decisions_("decisions_total", "Answers of /validate, by verdict and leading code.",
                 {"verdict", "code"}),
      findings_("findings_total", "Errors and warnings in the answers of /validate.", {"code", "severity"}),
      refusals_("rejected_requests_total", "HTTPS requests that got an HTTP error.", {"reason"}),
      forwards_("forwarded_reviews_total", "Reviews that were passed on to the leader.", {"result"}),
      mutations_(review_bounds),
      validations_(review_bounds),
      waits_(wait_bounds) {
  for (const std::string_view verdict : {"allow", "hold", "deny", "skip", "retry"}) {
    for (const Code code : all_codes()) {
      decisions_.declare({verdict, name_of(code)}, LabelledCounter::Shown::once_counted);
    }
    decisions_.declare({verdict, no_code});
  }
  for (const Severity severity : {Severity::error, Severity::warning}) {
    for (const Code code : all_codes()) {
      findings_.declare({name_of(code), name_of(severity)});
    }
  }
  for (const std::string_view reason :
       {"malformed", "too_large", "too_slow", "unauthorized", "overloaded", "internal_error"}) {
    refusals_.declare({reason});
  }
  forwards_.declare({"answered"});
  forwards_.declare({"failed"});
}

void Metrics::count_decision(const Decision& decision) {
  const bool is_retried = decision.verdict == Verdict::deny && decision.temporary;
  decisions_.increment({is_retried ? "retry" : name_of(decision.verdict), leading_code(decision)});
  for (const Finding& finding : decision.findings) {
    findings_.increment({name_of(finding.code), name_of(finding.severity)});
  }
}

void Metrics::count_review(Phase phase, std::chrono::duration<double> time) {
  (phase == Phase::mutate ? mutations_ : validations_).observe(time);
}

void Metrics::count_refusal(net::Status status) { refusals_.increment({reason_for(status)}); }

void Metrics::count_forward(bool answered) { forwards_.increment({answered ? "answered" : "failed"}); }

void Metrics::write(Exposition& out) const {
  decisions_.write(out);
  findings_.write(out);
  out.family("review_duration_seconds", MetricType::histogram, "From a review's last byte to its answer.");
  mutations_.write(out, metric_labels({{"phase", "mutate"}}));
  validations_.write(out, metric_labels({{"phase", "validate"}}));
  refusals_.write(out);
  forwards_.write(out);
  out.family("wait_duration_seconds", MetricType::histogram, "How long released workloads were held.");
  waits_.write(out, {});
}

}  // namespace queuegate::server
