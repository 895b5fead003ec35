#pragma once

#include <string>

#include "queuegate/kube/client/connection.hpp"

namespace queuegate::kube {

struct ClusterFlags {
  // The values of --kubeconfig and --context. A flag that was not given is empty.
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
