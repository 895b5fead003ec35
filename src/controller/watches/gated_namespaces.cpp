#include "queuegate/controller/watches/gated_namespaces.hpp"

#include <utility>

namespace queuegate::controller {

kube::Collection gated_namespaces() {
  return {.api = {.version = "v1", .kind = "Namespace", .resource = "namespaces"},
          .label_selector = "queuegate.io/enabled=true"};
}

void GatedNamespaces::end_list() {
  const std::scoped_lock lock(mutex_);
  names_ = std::exchange(listed_, std::nullopt).value_or(Names());
  known_ = true;
  changed_.notify();
}

void GatedNamespaces::observe(JsonView object) {
  if (object["metadata"]["deletionTimestamp"].exists()) {
    forget(object);
    return;
  }
  const std::scoped_lock lock(mutex_);
  if ((listed_ ? *listed_ : names_).insert(object["metadata"]["name"].str()).second && !listed_) {
    changed_.notify();
  }
}

void GatedNamespaces::forget(JsonView object) {
  const std::scoped_lock lock(mutex_);
  names_.erase(object["metadata"]["name"].str());
  changed_.notify();
}

void GatedNamespaces::stale(const kube::Response& cause) {
  if (!cause.is_retryable()) {
    known_ = true;
  }
}

Strings GatedNamespaces::names() const {
  const std::scoped_lock lock(mutex_);
  return {names_.begin(), names_.end()};
}

}  // namespace queuegate::controller
