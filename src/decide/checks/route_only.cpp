// A routeOnly queue takes only the workloads that a routing queue sends to it.
#include <fmt/format.h>

#include <algorithm>

#include "checks/checks.hpp"
#include "queuegate/workload/stamps.hpp"

namespace queuegate {

Findings check_route_only(const Subject& subject, const QueueRef& queue) {
  if (!queue.spec->route_only) {
    return {};
  }
  const Variables variables = subject.variables();
  Strings routers = subject.policy.queue_names(variables);
  std::erase_if(routers, [&](const std::string& name) {
    const auto router = subject.policy.find_queue(name, variables);
    return !router || router->spec->route_only ||
           std::ranges::none_of(router->spec->route_to, [&](const std::string& destination) {
             return variables.expand(destination, Escaping::queue_name) == queue.name;
           });
  });
  return {{.code = Code::queue_route_only,
           .message = fmt::format("queue {} takes routed workloads only", queue.name),
           .fix = routers.empty() ? "submit to a routing queue"
                                  : fmt::format("set the label {}: {}", queue_label, listing(routers, "or")),
           .pointer = label_pointer("", queue_label),
           .source = queue.spec->source}};
}

}  // namespace queuegate
