#pragma once

#include <string>

#include "queuegate/kube/client/connection.hpp"

namespace queuegate::kube {

struct ClusterFlags {
  // --kubeconfig and --context; empty where not given.
  std::string kubeconfig;
  std::string context;
  std::string service_account_folder = "/var/run/secrets/kubernetes.io/serviceaccount";
};

struct Cluster {
  Connection connection;
  // The context's or the service account's namespace, else "default".
  std::string ns;
};

// Looks where kubectl does: --kubeconfig, the files in KUBECONFIG, ~/.kube/config, then the pod's own
// service account. Throws Failure.
Cluster find_cluster(const ClusterFlags& flags);

}  // namespace queuegate::kube
