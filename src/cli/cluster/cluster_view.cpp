#include "cluster/cluster_view.hpp"

#include "parser/parameters.hpp"
#include "queuegate/kube/auth/kubeconfig.hpp"
#include "queuegate/status/queue_status.hpp"

namespace queuegate::cli {
namespace {

Value statuses_in(const std::vector<Value>& objects) {
  Value statuses = Value::array();
  for (const Value& object : objects) {
    if (object["status"].exists()) {
      statuses.push(status::dated_status(object));
    }
  }
  return statuses;
}

}  // namespace

std::vector<Parameter> cluster_view_flags() {
  return {{.name = "--namespace",
           .short_name = "-n",
           .value_name = "NS",
           .help = "The namespace; by default the context's"},
          kubeconfig_flag(),
          context_flag()};
}

Parameter all_namespaces_flag() {
  return {.name = "--all-namespaces", .short_name = "-A", .help = "Every namespace"};
}

ClusterView::ClusterView(const Arguments& arguments) {
  kube::Cluster cluster = kube::find_cluster(
      {.kubeconfig = arguments.value("--kubeconfig"), .context = arguments.value("--context")});
  client_ = kube::make_client(std::move(cluster.connection));
  ns_ = arguments.value("--namespace").empty() ? cluster.ns : arguments.value("--namespace");
}

ClusterView::Objects ClusterView::list(const kube::Collection& collection) const {
  Objects objects;
  objects.failure = kube::list(*client_, collection, [&objects](Value object) {
                      objects.items.push_back(std::move(object));
                    }).failure;
  return objects;
}

Value ClusterView::queue_statuses(const std::string& ns) const {
  const Objects objects = list({.api = status::queue_status_resource(), .ns = ns});
  if (objects.failure && objects.failure->status == kube::http_status::not_found) {
    throw Failure(
        "the cluster has no QueueStatus resource\n"
        "  fix: ask an administrator to apply crds/queuestatuses.yaml from queuegate's chart");
  }
  if (objects.failure) {
    throw Failure("cannot read the queues: " + printable(objects.failure->problem()));
  }
  return statuses_in(objects.items);
}

status::SiteKinds ClusterView::kinds(const std::string& ns) const {
  return status::SiteKinds(statuses_in(list({.api = status::queue_status_resource(), .ns = ns}).items));
}

}  // namespace queuegate::cli
