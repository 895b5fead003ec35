#include "queuegate/controller/store/config_map.hpp"

#include "queuegate/kube/client/api.hpp"

namespace queuegate::controller {
namespace {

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
  kube::Response response = exists() ? client_->put(config_map_path(ns_, name_), config_map, stop)
                                     : client_->post(config_map_path(ns_, ""), config_map, stop);
  if (response.ok()) {
    resource_version_ = response.json()["metadata"]["resourceVersion"].text();
  }
  return response;
}

}  // namespace queuegate::controller
