#include <algorithm>
#include <map>

#include "queuegate/kube/client/api.hpp"

namespace queuegate::kube {
namespace {

// Fetches each discovery document at most once.
class DiscoveryCache {
 public:
  DiscoveryCache(Client& client, std::stop_token stop) : client_(client), stop_(std::move(stop)) {}

  std::optional<ApiResource> find(ApiResource api) {
    for (const std::string& version : versions_to_try(api)) {
      api.version = version;
      const auto resources =
          read((api.group.empty() ? "/api/" : "/apis/") + api.api_version())["resources"].items();
      if (std::ranges::any_of(resources,
                              [&](JsonView entry) { return entry["name"].text() == api.resource; })) {
        return api;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] bool failed() const { return failed_; }

 private:
  Strings versions_to_try(const ApiResource& api) {
    if (api.group.empty()) {
      return {"v1"};
    }
    Strings versions;
    for (const JsonView group : read("/apis")["groups"].items()) {
      if (group["name"].text() == api.group) {
        // The API server lists versions in order of preference.
        for (const JsonView version : group["versions"].items()) {
          versions.push_back(version["version"].str());
        }
      }
    }
    std::ranges::stable_partition(versions,
                                  [&](const std::string& version) { return version == api.version; });
    return versions;
  }

  JsonView read(const std::string& path) {
    const auto [entry, is_new] = documents_.try_emplace(path);
    if (is_new && !failed_) {
      const Response response = client_.get(path, stop_);
      entry->second = response.json();
      failed_ = response.ok() ? !entry->second.view().is_object() : response.status != http_status::not_found;
    }
    return entry->second;
  }

  Client& client_;
  std::stop_token stop_;
  std::map<std::string, Value> documents_;
  bool failed_ = false;
};

}  // namespace

std::optional<std::vector<ApiResource>> discover(Client& client, const std::vector<ApiResource>& wanted,
                                                 const std::stop_token& stop) {
  DiscoveryCache directory(client, stop);
  std::vector<ApiResource> served;
  for (const ApiResource& api : wanted) {
    if (auto found = directory.find(api)) {
      served.push_back(std::move(*found));
    }
  }
  if (directory.failed()) {
    return std::nullopt;
  }
  return served;
}

}  // namespace queuegate::kube
