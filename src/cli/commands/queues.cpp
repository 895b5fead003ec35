#include "cluster/cluster_view.hpp"
#include "commands/commands.hpp"
#include "parser/parameters.hpp"
#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/status/queue_table.hpp"
#include "terminal.hpp"

namespace queuegate::cli {
namespace {

Exit run_queues(const Arguments& arguments) {
  const ClusterView cluster(arguments);
  const bool everywhere = arguments.has("--all-namespaces");
  const Value statuses = cluster.queue_statuses(everywhere ? "" : cluster.ns());
  if (arguments.value("--output") == "json") {
    print_out(Value::object({{"queues", statuses}}).dump(2) + "\n");
  } else if (statuses.view().size() == 0) {
    print_error(
        "No queues found" + (everywhere ? "" : " in namespace " + printable(cluster.ns())) +
        ". A namespace shows its queues once it is labelled queuegate.io/enabled=true or has workloads.\n");
  } else {
    print_out(status::queue_tables(statuses.view().items(),
                                   {.with_namespaces = everywhere, .colour = use_colour()},
                                   system_clock().now()));
  }
  return Exit::passed;
}

}  // namespace

Command queues_command() {
  std::vector<Parameter> parameters = cluster_view_flags();
  parameters.insert(parameters.begin() + 1, all_namespaces_flag());
  parameters.push_back(output_flag());
  return {.name = "queues",
          .summary = "Show a namespace's queues, with their limits, budgets and lines",
          .examples = {"queuegate queues -n team", "queuegate queues -A -o json"},
          .parameters = std::move(parameters),
          .run = run_queues};
}

}  // namespace queuegate::cli
