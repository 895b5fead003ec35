#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/kube/client/client.hpp"
#include "queuegate/workload/kind.hpp"

namespace queuegate::kube {

// Escapes one segment of a path, or one value of a query.
std::string url_escape(std::string_view text);

// "/apis/batch/v1/namespaces/team/jobs/train". An empty `ns` stands for all namespaces, or for a
// resource that is not namespaced.
std::string path_of(const ApiResource& api, std::string_view ns = {}, std::string_view name = {});

// The objects of one resource.
struct Collection {
  ApiResource api;
  std::string ns;
  std::string label_selector;
  std::string field_selector;
  // The API server itself gives a list one minute.
  Seconds list_timeout{65};

  // The collection's path, with the selectors and `parameter` in its query. "&name=value" can be appended.
  [[nodiscard]] std::string path_with(std::string_view parameter) const;
};

struct Listed {
  // A watch continues from this version.
  std::string resource_version;
  // The response that ended the list early.
  std::optional<Response> failure;
};

// Reads the current objects page by page, and passes each object on without storing it. Each object has its
// kind and apiVersion, and no managedFields.
Listed list(Client& client, const Collection& collection, const std::function<void(Value object)>& each,
            const std::stop_token& stop = {});

// The wanted resources that the cluster serves. A resource keeps its wanted version if that version is
// served, and otherwise gets the cluster's preferred version. nullopt: discovery failed.
std::optional<std::vector<ApiResource>> discover(Client& client, const std::vector<ApiResource>& wanted,
                                                 const std::stop_token& stop = {});

}  // namespace queuegate::kube
