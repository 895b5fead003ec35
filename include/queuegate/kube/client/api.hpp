#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/kube/client/client.hpp"
#include "queuegate/workload/kind.hpp"

namespace queuegate::kube {

// For one segment of a path, or one value of a query.
std::string url_escape(std::string_view text);

// "/apis/batch/v1/namespaces/team/jobs/train". An empty namespace is all of them, or none.
std::string path_of(const ApiResource& api, std::string_view ns = {}, std::string_view name = {});

// The objects of one resource.
struct Collection {
  ApiResource api;
  std::string ns;
  std::string label_selector;
  std::string field_selector;
  // The API server itself gives a list one minute.
  Seconds list_timeout{65};

  // With the selectors, and ready for "&more=parameters".
  [[nodiscard]] std::string path_with(std::string_view parameter) const;
};

struct Listed {
  // Where a watch goes on from.
  std::string resource_version;
  // The answer that ended the list early.
  std::optional<Response> failure;
};

// Reads the current objects page by page, and keeps none. Each has its kind and apiVersion, and no
// managedFields.
Listed list(Client& client, const Collection& collection, const std::function<void(Value object)>& each,
            const std::stop_token& stop = {});

// Of the wanted resources, those that the cluster serves: each in the version that was asked for if that
// is served, else in the one that the cluster prefers. Nothing if the cluster did not say.
std::optional<std::vector<ApiResource>> discover(Client& client, const std::vector<ApiResource>& wanted,
                                                 const std::stop_token& stop = {});

}  // namespace queuegate::kube
