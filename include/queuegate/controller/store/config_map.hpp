#pragma once

#include <string>

#include "queuegate/kube/client/client.hpp"

namespace queuegate::controller {

// One ConfigMap, which is only ever written over the version that was last read or written here.
class ConfigMap {
 public:
  ConfigMap(kube::Client& client, std::string ns, std::string name)
      : client_(&client), ns_(std::move(ns)), name_(std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool exists() const { return !resource_version_.empty(); }

  kube::Response read(const std::stop_token& stop);
  // A successful response has only the metadata.
  kube::Response write(Value config_map, const std::stop_token& stop);

 private:
  kube::Client* client_;
  std::string ns_;
  std::string name_;
  std::string resource_version_;
};

}  // namespace queuegate::controller
