#include "queuegate/controller/store/config_map.hpp"

#include <utility>

#include "queuegate/kube/client/api.hpp"

namespace queuegate::controller {
namespace {

// The answer to a write would otherwise repeat the whole ConfigMap, and parsing takes several times its size.
constexpr std::string_view metadata_only =
    "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json";

std::string config_map_path(std::string_view ns, std::string_view name) {
  return kube::path_of({.version = "v1", .resource = "configmaps"}, ns, name);
}

}  // namespace

kube::Response ConfigMap::read(const std::stop_token& stop) {
  kube::Response response = client_->get(config_map_path(ns_, name_), stop);
  if (response.ok()) {
    resource_version_ = response.json()["metadata"]["resourceVersion"].text();
  } else if (response.status == kube::http_status::not_found) {
    resource_version_.clear();
  }
  return response;
}

kube::Response ConfigMap::write(Value config_map, const std::stop_token& stop) {
  if (exists()) {
    config_map.set("/metadata/resourceVersion", resource_version_);
  }
  const kube::Request request{.method = exists() ? "PUT" : "POST",
                              .path = config_map_path(ns_, exists() ? name_ : ""),
                              .body = std::exchange(config_map, {}).dump(),
                              .headers = {{"Accept", std::string(metadata_only)}},
                              .stop = stop};
  kube::Response response = client_->send(request);
  if (response.ok()) {
    resource_version_ = response.json()["metadata"]["resourceVersion"].text();
  }
  return response;
}

}  // namespace queuegate::controller
