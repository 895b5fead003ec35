#include "watches/probe.hpp"

#include <fmt/format.h>

#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/kube/client/api.hpp"

namespace queuegate::controller {
namespace {

constexpr std::string_view probe_name = "queuegate-probe";
constexpr Seconds probe_timeout{2};

// The gate keeps the pod off every node. The rest is what the restricted Pod Security Standard and a
// ResourceQuota ask for.
constexpr std::string_view probe_pod_spec = R"({
  "schedulingGates": [{"name": "queuegate.io/probe"}],
  "restartPolicy": "Never",
  "automountServiceAccountToken": false,
  "securityContext": {"runAsNonRoot": true, "seccompProfile": {"type": "RuntimeDefault"}},
  "containers": [{
    "name": "probe",
    "image": "queuegate-probe:none",
    "imagePullPolicy": "Never",
    "resources": {"limits": {"cpu": "1m", "memory": "1Mi"}},
    "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}
  }]
})";

std::string probe_manifest(const ApiResource& api) {
  const std::string spec =
      api == job_kind().api
          ? fmt::format(R"({{"suspend": true, "template": {{"spec": {}}}}})", probe_pod_spec)
          : std::string(probe_pod_spec);
  return fmt::format(R"({{"apiVersion": "{}", "kind": "{}", "metadata": {{"name": "{}"}}, "spec": {}}})",
                     api.api_version(), api.kind, probe_name, spec);
}

}  // namespace

void write_probe(kube::Client& client, const ApiResource& api, const std::string& ns,
                 const std::stop_token& stop) {
  const std::string path = kube::path_of(api, ns, probe_name);
  // RBAC can limit an apply to one name, but not a POST.
  const kube::Response applied = client.send({.method = "PATCH",
                                              .path = path + "?fieldManager=queuegate",
                                              .body = probe_manifest(api),
                                              .content_type = std::string(kube::apply_patch_type),
                                              .timeout = probe_timeout,
                                              .stop = stop});
  // This runs even after a failure or a stop, since the probe may have been stored, now or by an earlier
  // leader.
  const kube::Response deleted = client.send(
      {.method = "DELETE", .path = path + "?propagationPolicy=Background", .timeout = probe_timeout});
  if (!deleted.ok() && !stop.stop_requested()) {
    log(Level::warning, "cannot write the probe, so this failover may have to list the kind",
        {{"kind", api.kind},
         {"cause", (applied.ok() ? deleted : applied).problem()},
         {"fix", fmt::format("let queuegate's account create and delete {}/{} in the namespace {}",
                             api.resource, probe_name, ns)}});
  }
}

}  // namespace queuegate::controller
