#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "queuegate/kube/client/json_splitter.hpp"
#include "queuegate/kube/watch/watcher.hpp"

namespace queuegate::kube {

// Turns the body of one watch into calls on an observer, wherever the body is cut into pieces.
class WatchStream {
 public:
  WatchStream(Observer& observer, std::string resource_version)
      : observer_(observer), resource_version_(std::move(resource_version)) {}

  // False once there is a failure.
  bool feed(std::string_view bytes);

  // The version of the last complete event or bookmark.
  [[nodiscard]] const std::string& resource_version() const { return resource_version_; }
  // Set by an ERROR event, with that event's status, or by bytes that are not events.
  [[nodiscard]] const std::optional<Response>& failure() const { return failure_; }

 private:
  bool take(std::string_view text);

  Observer& observer_;
  std::string resource_version_;
  std::optional<Response> failure_;
  JsonSplitter splitter_{0};
};

}  // namespace queuegate::kube
