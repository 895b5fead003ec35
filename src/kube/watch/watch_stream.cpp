#include "queuegate/kube/watch/watch_stream.hpp"

#include <algorithm>

namespace queuegate::kube {

bool WatchStream::feed(std::string_view bytes) {
  if (!splitter_.feed(bytes, [this](std::string_view text) { return take(text); }) && !failure_) {
    failure_ =
        Response{.fault = Fault::broken, .fault_text = "the watch sent something that is not an event"};
  }
  return !failure_;
}

bool WatchStream::take(std::string_view text) {
  constexpr std::int64_t lowest_error = 400;
  constexpr std::int64_t highest_error = 599;
  const Value event = parse_json(text, ManagedFields::drop).value_or(Value{});
  const std::string_view type = event["type"].text();
  const JsonView object = event["object"];
  if (type == "ERROR") {
    const auto code = object["code"].integer().value_or(http_status::server_error);
    failure_ = Response{.status = static_cast<int>(std::clamp(code, lowest_error, highest_error)),
                        .body = object.dump()};
    return false;
  }
  const std::string_view version = object["metadata"]["resourceVersion"].text();
  if (version.empty()) {
    return false;
  }
  if (type == "ADDED" || type == "MODIFIED") {
    observer_.observe(object);
  } else if (type == "DELETED") {
    observer_.forget(object);
  } else if (type != "BOOKMARK") {
    return false;
  }
  resource_version_ = version;
  return true;
}

}  // namespace queuegate::kube
