// A queue with `access` admits only the users and groups that it names.
#include <fmt/format.h>

#include "checks/checks.hpp"
#include "queuegate/workload/stamps.hpp"
#include "trust.hpp"

namespace queuegate {

Findings check_access(const Subject& subject, const QueueRef& queue) {
  const std::optional<Audience>& access = queue.spec->access;
  const Variables variables{.ns = subject.identity.ns, .user = subject.applicant};
  if (!access || in_audience(*access, variables, subject.applicant_groups)) {
    return {};
  }
  Strings audience;
  const auto add = [&](std::string_view what, const Strings& names) {
    if (!names.empty()) {
      audience.push_back(
          fmt::format("{}{} {}", what, names.size() > 1 ? "s" : "", variables.show(listing(names, "and"))));
    }
  };
  add("user", access->users);
  add("group", access->groups);
  return {
      {.code = Code::access_denied,
       .message = fmt::format("{} may not use queue {}, which is for {}",
                              subject.applicant.empty() ? "an unnamed user" : "user " + subject.applicant,
                              queue.name, audience.empty() ? "nobody" : join(audience, " and ")),
       .fix = "use another queue, or ask an administrator for access" + subject.missing_flags(false, true),
       .pointer = label_pointer("", queue_label),
       .source = queue.spec->source}};
}

}  // namespace queuegate
