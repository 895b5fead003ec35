#include <fmt/format.h>

#include <algorithm>

#include "queuegate/admission/review.hpp"
#include "queuegate/base/text/base64.hpp"
#include "queuegate/base/text/concat.hpp"
#include "queuegate/workload/workload.hpp"

namespace queuegate::admission {
namespace {

// `rest` holds further members of the response, each preceded by a comma.
std::string envelope(const Review& review, bool allowed, std::string_view rest) {
  std::string uid;
  append_json_string(review.uid, uid);
  return concat({R"({"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":)", uid,
                 R"(,"allowed":)", allowed ? "true" : "false", rest, "}}"});
}

// The API server drops a warning that has a control character.
std::string warnings_member(const Findings& findings) {
  Strings warnings;
  for (const Finding& finding : findings) {
    if (finding.severity == Severity::warning) {
      const std::string message =
          finding.code == Code::no_route ? join(split(finding.message, '\n'), " - ") : finding.message;
      warnings.push_back(printable(fmt::format("{}: {}{}{}", name_of(finding.code), message,
                                               finding.fix.empty() ? "" : "; fix: ", finding.fix)));
    }
  }
  return warnings.empty() ? "" : R"(,"warnings":)" + Value(warnings).dump();
}

// A controller gets no retryAfterSeconds, because its worker would sleep, and controllers retry anyway.
std::string status_member(const std::string& message, bool temporary, bool from_controller) {
  return fmt::format(R"(,"status":{{"status":"Failure","code":{},"reason":"{}","message":{}{}}})",
                     temporary ? 429 : 403, temporary ? "TooManyRequests" : "Forbidden",
                     Value(message).dump(),
                     temporary && !from_controller ? R"(,"details":{"retryAfterSeconds":1})" : "");
}

std::string audit_member(const Decision& decision) {
  if (decision.verdict == Verdict::skip) {
    return "";
  }
  std::string member;
  member.reserve(200);
  member += R"(,"auditAnnotations":{)";
  const auto add = [&member](std::string_view key, std::string_view text) {
    if (!text.empty()) {
      append_json_string(key, member);
      append_json_string(text, member += ':');
      member += ',';
    }
  };
  add("codes", codes_of(decision.findings));
  add("flavors", join(decision.flavors, ","));
  add("queue", decision.queue);
  add("verdict", name_of(decision.verdict));
  member.back() = '}';
  return member;
}

std::string refusal(const Review& review, const Findings& findings) {
  // A controller copies the refusal into an Event and a condition, which the API server must store.
  const FirstErrors errors(findings);
  const std::string rest = errors.left_out == 0 ? "" : fmt::format("  and {} more", errors.left_out);
  // The API server generates a new name on each try, so the message names the object by its prefix.
  const JsonView object = review.submission.object;
  const std::string_view prefix =
      review.operation == "CREATE" ? object["metadata"]["generateName"].text() : "";
  const std::string name = display_name(object);
  const bool is_generated = !prefix.empty() && name.starts_with(prefix.substr(0, 58));
  return std::string(
      trim(fmt::format("{} {}: refused\n{}{}", printable(review.kind),
                       printable(is_generated ? prefix : name), describe(errors.shown), rest)));
}

}  // namespace

std::string refusal_line(const Review& review, const Findings& findings) {
  Strings parts = split(refusal(review, findings), '\n');
  std::ranges::for_each(parts, [](std::string& part) { part = std::string(trim(part)); });
  return join(parts, "; ");
}

std::string codes_of(const Findings& findings) {
  Strings codes;
  for (const Finding& finding : findings) {
    add_once(codes, name_of(finding.code));
  }
  return join(codes, ",");
}

std::string answer_with_patch(const Review& review, JsonView edited, const Findings& warnings) {
  const std::string patch = json_patch_text(review.submission.object, edited);
  const std::string members =
      patch == "[]" ? "" : concat({R"(,"patchType":"JSONPatch","patch":")", encode_base64(patch), "\""});
  return envelope(review, true, members + warnings_member(warnings));
}

std::string answer_with_verdict(const Review& review, const Decision& decision) {
  const bool allowed = decision.is_allowed();
  const std::string status = allowed ? ""
                                     : status_member(refusal(review, decision.findings), decision.temporary,
                                                     decision.from_controller);
  // A temporary refusal has no warnings, because kubectl would print them again on every try.
  return envelope(
      review, allowed,
      status + (decision.temporary ? "" : warnings_member(decision.findings)) + audit_member(decision));
}

std::string answer_with_problems(const Review& review, std::string_view heading, const Problems& problems) {
  constexpr std::size_t most_shown = 50;
  const bool allowed = !has_error(problems);
  Strings lines;
  for (const Problem& problem : problems) {
    if (lines.size() == most_shown) {
      break;
    }
    if (allowed) {
      lines.push_back(printable(fmt::format("{}: {}{}{}", problem.position.str(), problem.message,
                                            problem.fix.empty() ? "" : "; fix: ", problem.fix)));
    } else if (problem.severity == Severity::error) {
      lines.push_back(problem.str());
    }
  }
  if (allowed) {
    return envelope(review, true, lines.empty() ? "" : R"(,"warnings":)" + Value(lines).dump());
  }
  return envelope(review, false, status_member(concat({heading, "\n", join(lines, "\n")}), false, false));
}

std::string answer_try_again(const Review& review, std::string_view reason, bool from_controller) {
  return envelope(review, false, status_member(std::string(reason), true, from_controller));
}

}  // namespace queuegate::admission
