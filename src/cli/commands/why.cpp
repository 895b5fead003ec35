#include "queuegate/status/why.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cluster/find_workload.hpp"
#include "commands/commands.hpp"
#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/status/queue_status.hpp"
#include "queuegate/workload/hold.hpp"
#include "queuegate/workload/stamps.hpp"
#include "queuegate/workload/workload.hpp"
#include "terminal.hpp"

namespace queuegate::cli {
namespace {

// A workload that was created a moment ago is not in its QueueStatus yet.
constexpr int status_reads = 10;
constexpr std::chrono::milliseconds status_read_gap{400};

void read_queue(const ClusterView& cluster, status::Evidence& evidence) {
  const std::string queue(label_of(evidence.object, queue_label));
  const std::string path =
      kube::path_of(status::queue_status_resource(), cluster.ns(), status::status_object_name(queue));
  const bool is_waiting = is_held(*evidence.kind, evidence.object);
  for (int read = 0; read < status_reads && !queue.empty(); ++read) {
    const kube::Response response = cluster.client().get(path);
    evidence.queue = response.ok() ? status::dated_status(response.json()) : Value();
    // A 404 with details means that the object is missing. A 404 without them means that the CRD is missing.
    const bool entry_may_appear = response.ok() ? evidence.queue["line"].size() < status::max_line_entries
                                                : response.status == kube::http_status::not_found &&
                                                      response.json()["details"]["name"].exists();
    if (!is_waiting || !entry_may_appear || evidence.place_in_line().exists()) {
      return;
    }
    sleep_for(status_read_gap, {});
  }
}

bool may_stand_between(const Kind& top, const Kind& kind) {
  const auto is_it = [&kind](const ApiResource& api) {
    return api.group == kind.api.group && api.kind == kind.api.kind;
  };
  // A wrapper's children may be of any kind, and Spark's executors belong to the driver's Pod.
  return kind.role != Role::kueue_workload && (top.is_wrapper() || kind.role == Role::intermediate_owner ||
                                               kind.is_job() || std::ranges::any_of(top.via, is_it));
}

// The uids of a custom workload, and of the objects between that workload and its pods.
Strings pod_owners_of(const ClusterView& cluster, const status::SiteKinds& kinds, const Kind& top,
                      const std::string& uid) {
  std::vector<ApiResource> wanted;
  for (const Kind& kind : kinds.all()) {
    if (may_stand_between(top, kind)) {
      wanted.push_back(kind.api);
    }
  }
  std::multimap<std::string, std::string> children;
  for (const ApiResource& api : kube::discover(cluster.client(), wanted).value_or(wanted)) {
    for (const Value& object : cluster.list({.api = api, .ns = cluster.ns()}).items) {
      children.emplace(controller_of(object).value_or(Owner{}).uid, object["metadata"]["uid"].str());
    }
  }
  Strings owners{uid};
  for (std::size_t index = 0; index < owners.size(); ++index) {
    for (auto [child, end] = children.equal_range(owners[index]); child != end; ++child) {
      add_once(owners, child->second);
    }
  }
  return owners;
}

std::vector<Value> pods_of(const ClusterView& cluster, const status::SiteKinds& kinds,
                           const status::Evidence& evidence) {
  if (evidence.kind->is_pod()) {
    return {evidence.object};
  }
  const std::string uid = evidence.object["metadata"]["uid"].str();
  const Strings owners =
      evidence.kind->is_job() ? Strings{uid} : pod_owners_of(cluster, kinds, *evidence.kind, uid);
  kube::Collection pods{.api = pod_kind().api, .ns = cluster.ns()};
  if (evidence.kind->is_job() && !evidence.object["spec"]["manualSelector"].is_true()) {
    pods.label_selector = fmt::format("{}={}", job_uid_label, uid);
  }
  ClusterView::Objects found = cluster.list(pods);
  if (found.failure) {
    print_error("cannot read its pods: " + printable(found.failure->problem()) + "\n");
  }
  std::erase_if(found.items, [&owners](const Value& pod) {
    return !contains(owners, controller_of(pod).value_or(Owner{}).uid) &&
           !contains(owners, annotation_of(pod, stamp::charged_to));
  });
  return std::move(found.items);
}

Value kueue_workload_of(const ClusterView& cluster, const std::string& uid) {
  const ApiResource api = served_version(cluster, kueue_workload_kind().api);
  for (Value& workload : cluster.list({.api = api, .ns = cluster.ns()}).items) {
    const std::span<const JsonView> owners = workload["metadata"]["ownerReferences"].items();
    if (label_of(workload, "kueue.x-k8s.io/job-uid") == uid ||
        std::ranges::any_of(owners, [&uid](JsonView owner) { return owner["uid"].text() == uid; })) {
      return std::move(workload);
    }
  }
  return {};
}

// The chart's selector may gate a namespace that lacks the label, so stamps and queues are looked for too.
bool is_in_ungated_namespace(const ClusterView& cluster, const status::Evidence& evidence) {
  if (!annotation_of(evidence.object, stamp::user).empty()) {
    return false;
  }
  const kube::Response space = cluster.client().get("/api/v1/namespaces/" + kube::url_escape(cluster.ns()));
  if (label_of(space.json(), "queuegate.io/enabled") == "true") {
    return false;
  }
  // A workload that names a queue gives even an ungated namespace a QueueStatus.
  if (space.ok() && !label_of(evidence.object, queue_label).empty()) {
    return true;
  }
  const ClusterView::Objects queues =
      cluster.list({.api = status::queue_status_resource(), .ns = cluster.ns()});
  return queues.items.empty() && (space.ok() || !queues.failure);
}

Exit run_why(const Arguments& arguments) {
  const ClusterView cluster(arguments);
  const std::string operand = arguments.value("JOB");
  const bool names_kind = operand.find('/') != std::string::npos;
  const status::SiteKinds kinds = names_kind ? cluster.kinds(cluster.ns()) : status::SiteKinds();
  FoundWorkload found = find_workload(cluster, kinds, operand);
  status::Evidence evidence{.kind = found.kind, .object = std::move(found.object)};
  read_queue(cluster, evidence);
  if (is_held(*evidence.kind, evidence.object) && !evidence.place_in_line().exists()) {
    // The workload may have been released while read_queue() waited.
    evidence.object = find_workload(cluster, kinds, operand).object;
  }
  const std::string uid = evidence.object["metadata"]["uid"].str();
  evidence.events = cluster
                        .list({.api = {.version = "v1", .kind = "Event", .resource = "events"},
                               .ns = cluster.ns(),
                               .field_selector = "involvedObject.uid=" + uid})
                        .items;
  if (!is_held(*evidence.kind, evidence.object)) {
    evidence.pods = pods_of(cluster, kinds, evidence);
    evidence.kueue_workload = kueue_workload_of(cluster, uid);
  }
  print_out(status::explain(evidence, system_clock().now()));
  if (is_in_ungated_namespace(cluster, evidence)) {
    print_out(
        fmt::format("  namespace {} is not gated, so queuegate neither judges nor holds its workloads\n"
                    "  an administrator gates a namespace with the label queuegate.io/enabled=true\n",
                    printable(cluster.ns())));
  }
  return Exit::passed;
}

}  // namespace

Command why_command() {
  std::vector<Parameter> parameters = cluster_view_flags();
  parameters.push_back(
      {.name = "JOB", .help = "A Job's name, or KIND/NAME for another workload", .required = true});
  return {.name = "why",
          .summary = "Say what holds a Job, its place in the line, and when it should start",
          .examples = {"queuegate why -n team train-x7k2p", "queuegate why jobset/sweep"},
          .parameters = std::move(parameters),
          .run = run_why};
}

}  // namespace queuegate::cli
