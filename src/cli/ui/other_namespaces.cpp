#include "ui/other_namespaces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "queuegate/base/text/text.hpp"
#include "queuegate/base/units/resources.hpp"
#include "queuegate/workload/pod_request.hpp"

namespace queuegate::cli {
namespace {

// Which of a namespace's workloads a limit may count, as far as its `scope` tells.
class LimitScope {
 public:
  LimitScope(JsonView status, JsonView limit) : status_(status), limit_(limit), text_(limit["scope"].text()) {
    if (limit["flavor"].exists()) {
      text_ = text_.substr(0, text_.rfind(" on flavor "));
    }
  }

  [[nodiscard]] bool has_queue(JsonView owner) const {
    const bool is_of_queue = text_.ends_with("queue " + status_["queue"].str());
    return !is_of_queue || owner["queue"] == status_["queue"];
  }
  [[nodiscard]] bool is_per_user() const { return text_.starts_with("user "); }
  [[nodiscard]] bool counts(JsonView workload) const {
    // A limit that refuses also counts what waits, and Kueue may start a suspended workload at any time.
    const std::string_view state = workload["state"].text();
    const bool is_counted = state == "running" || limit_["whenExceeded"].text() != "wait" ||
                            (state == "suspended" && status_["kueue"].is_true());
    return is_counted && has_queue(workload) &&
           (!is_per_user() || text_.starts_with("user " + printable(workload["user"].text()) + " "));
  }

 private:
  JsonView status_;
  JsonView limit_;
  std::string_view text_;
};

struct NamespaceContents {
  std::vector<JsonView> statuses;
  std::vector<JsonView> workloads;
};

// The statuses know the flavors, and the sizes of a site's own kinds, but only of the running workloads.
Quantity running_in_statuses(const NamespaceContents& own, const LimitScope& scope, JsonView limit) {
  Quantity sum;
  for (const JsonView status : own.statuses) {
    for (const JsonView usage : status["usage"].items()) {
      if (scope.has_queue(status) && (!limit["flavor"].exists() ||
                                      contains(split(usage["flavor"].text(), ','), limit["flavor"].text()))) {
        sum = sum + quantity_in(usage["resources"][limit["resource"].text()]);
      }
    }
  }
  return sum;
}

// nullopt: there is no telling.
std::optional<Quantity> most_held(const NamespaceContents& own, JsonView status, JsonView limit) {
  const LimitScope scope(status, limit);
  const std::string_view resource = limit["resource"].text();
  Quantity running;
  Quantity not_running;
  for (const JsonView workload : own.workloads) {
    if (!scope.counts(workload)) {
      continue;
    }
    if (resource == pods_resource || (resource != jobs_resource && !workload["total"].exists())) {
      return std::nullopt;
    }
    Quantity& sum = workload["state"].text() == "running" ? running : not_running;
    sum = sum + (resource == jobs_resource ? Quantity::whole(1) : quantity_in(workload["total"][resource]));
  }
  if (scope.is_per_user()) {
    return not_running + running;
  }
  // A status may be a moment older than the list, and then it still counts a workload that has just ended.
  const Quantity in_statuses = running_in_statuses(own, scope, limit);
  const bool needs_flavors = limit["flavor"].exists() && !in_statuses.is_zero();
  return not_running + (needs_flavors ? in_statuses : std::max(running, in_statuses));
}

}  // namespace

Value with_use_by_other_namespaces(JsonView statuses, JsonView workloads) {
  std::map<std::string_view, NamespaceContents> namespaces;
  for (const JsonView status : statuses.items()) {
    namespaces[status["namespace"].text()].statuses.push_back(status);
  }
  for (const JsonView workload : workloads.items()) {
    namespaces[workload["namespace"].text()].workloads.push_back(workload);
  }
  Value result = Value::array();
  for (const JsonView status : statuses.items()) {
    Value extended = status;
    for (std::size_t index = 0; index < status["limits"].size(); ++index) {
      const JsonView limit = status["limits"].item(index);
      const Quantity used = quantity_in(limit["used"]);
      if (used.is_zero() || limit["scope"].text().starts_with("namespace ")) {
        continue;
      }
      if (const auto own = most_held(namespaces[status["namespace"].text()], status, limit);
          own && *own < used) {
        extended.set(fmt::format("/limits/{}/usedElsewhere", index),
                     (used - *own).str(limit["resource"].text()));
      }
    }
    result.push(std::move(extended));
  }
  return result;
}

}  // namespace queuegate::cli
