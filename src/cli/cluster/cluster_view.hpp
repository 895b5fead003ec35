#pragma once

#include <memory>
#include <string>
#include <vector>

#include "queuegate/cli/command.hpp"
#include "queuegate/kube/client/api.hpp"
#include "queuegate/status/site_kinds.hpp"

namespace queuegate::cli {

// --namespace, --kubeconfig and --context.
std::vector<Parameter> cluster_view_flags();
Parameter all_namespaces_flag();

// The cluster as the user's own credentials show it.
class ClusterView {
 public:
  // Throws Failure if no cluster is configured.
  explicit ClusterView(const Arguments& arguments);

  struct Objects {
    std::vector<Value> items;
    std::optional<kube::Response> failure;
  };

  [[nodiscard]] kube::Client& client() const { return *client_; }
  // The value of --namespace, or else the context's namespace.
  [[nodiscard]] const std::string& ns() const { return ns_; }

  [[nodiscard]] Objects list(const kube::Collection& collection) const;
  // The dated_status() of each QueueStatus. An empty `ns` means every namespace. Throws Failure.
  [[nodiscard]] Value queue_statuses(const std::string& ns) const;
  // Gives only the built-in kinds if the namespace's statuses cannot be read.
  [[nodiscard]] status::SiteKinds kinds(const std::string& ns) const;

 private:
  std::unique_ptr<kube::Client> client_;
  std::string ns_;
};

}  // namespace queuegate::cli
