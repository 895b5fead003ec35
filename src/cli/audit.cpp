#include "queuegate/report/audit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "commands.hpp"
#include "offline_inputs.hpp"
#include "parameters.hpp"
#include "policy_files.hpp"
#include "queuegate/base/clock.hpp"
#include "queuegate/dispatch/dispatch.hpp"
#include "queuegate/kube/api.hpp"
#include "queuegate/kube/kubeconfig.hpp"
#include "queuegate/policy/kueue_api.hpp"

namespace queuegate::cli {
namespace {

class ClusterReader {
 public:
  ClusterReader(const Arguments& arguments, std::string ns)
      : connection_(
            kube::find_cluster({arguments.value("--kubeconfig"), arguments.value("--context")}).connection),
        client_(kube::make_client(connection_)),
        ns_(std::move(ns)) {}

  // Gives the kinds that could be listed. One that may not be is named on stderr.
  Strings read(const std::vector<ApiResource>& wanted, std::vector<Document>& into) {
    const auto served = kube::discover(*client_, wanted);
    if (!served) {
      throw Failure(printable(
          fmt::format("cannot ask {} what it serves: {}", connection_.url, client_->get("/apis").problem())));
    }
    Strings kinds;
    for (const ApiResource& api : *served) {
      if (read_all(api, into)) {
        kinds.push_back(api.kind);
      }
    }
    return kinds;
  }

 private:
  bool read_all(const ApiResource& api, std::vector<Document>& into) {
    const bool namespaced = !contains({"Namespace", "Node", "RuntimeClass", "ResourceFlavor", "ClusterQueue",
                                       "Cohort", "WorkloadPriorityClass"},
                                      api.kind);
    const kube::Listed listed =
        kube::list(*client_, {.api = api, .ns = namespaced ? ns_ : ""}, [&](Value object) {
          const std::string name = api.kind + "/" + object["metadata"]["name"].str();
          into.push_back({std::move(object), {name}});
        });
    if (!listed.failure) {
      return true;
    }
    const std::string cause =
        printable(fmt::format("cannot list {}: {}", api.resource, listed.failure->problem()));
    if (listed.failure->status != kube::status::forbidden || api == job_kind().api) {
      throw Failure(cause);
    }
    print_error("queuegate: warning: " + cause + "\n");
    return false;
  }

  kube::Connection connection_;
  std::unique_ptr<kube::Client> client_;
  std::string ns_;
};

OfflineInputs read_live_cluster(const Arguments& arguments, const Documents& policy) {
  ClusterReader reader(arguments, arguments.value("--namespace"));
  std::vector<Document> kueue_objects;
  const LoadOptions options{.served_kueue_kinds = reader.read(kueue_policy_resources(), kueue_objects)};
  OfflineInputs inputs = load_with_state(policy, std::move(kueue_objects), options);
  std::vector<ApiResource> wanted{{"", "v1", "LimitRange", "limitranges"},
                                  {"", "v1", "Namespace", "namespaces"},
                                  {"node.k8s.io", "v1", "RuntimeClass", "runtimeclasses"}};
  if (dispatch::needs_nodes(*inputs.policy)) {
    wanted.push_back({"", "v1", "Node", "nodes"});
  }
  std::ranges::transform(inputs.policy->kinds, std::back_inserter(wanted), &Kind::api);
  reader.read(wanted, inputs.objects);
  return inputs;
}

Exit run_audit(const Arguments& arguments) {
  const std::string ns = checked_namespace(arguments);
  const Documents policy = read_policy_or_fail(arguments.values("--policy"));
  OfflineInputs inputs = arguments.has("--state") ? load_with_state(policy, read_state(arguments))
                                                  : read_live_cluster(arguments, policy);
  const report::Audit audit =
      report::audit(inputs.policy, std::move(inputs.objects), ns, system_clock().now());
  print_out(arguments.value("--output") == "json" ? report::to_json(audit).dump(2) + "\n"
                                                  : report::audit_text(audit, {.colour = use_colour()}));
  return audit.tally.refused > 0 ? Exit::refused : Exit::passed;
}

}  // namespace

Command audit_command() {
  Parameter draft = policy_flag();
  draft.required = true;
  return {
      .name = "audit",
      .summary = "Show what a draft policy would do to the workloads that exist",
      .examples = {"queuegate audit --policy draft/",
                   "queuegate audit --policy draft/ --state jobs.yaml -o json"},
      .parameters = {draft,
                     state_flag(),
                     {.name = "--namespace",
                      .short_name = "-n",
                      .value_name = "NS",
                      .help = "Only this namespace; all otherwise"},
                     {.name = "--output",
                      .short_name = "-o",
                      .value_name = "FORMAT",
                      .help = "The output format",
                      .default_value = "text",
                      .choices = {"text", "json"}},
                     kubeconfig_flag(),
                     context_flag()},
      .run = run_audit,
  };
}

}  // namespace queuegate::cli
