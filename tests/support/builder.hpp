#pragma once

#include <string>
#include <string_view>

#include "queuegate/base/json/pointer.hpp"
#include "queuegate/workload/stamps.hpp"
#include "support/yaml.hpp"

namespace queuegate::test {

// A valid manifest in queue `main`, so that a test states only what differs.
class Builder {
 public:
  static Builder job() { return {"batch/v1", "Job", "/spec/template"}; }
  static Builder pod() { return {"v1", "Pod", ""}; }
  static Builder cron_job() { return {"batch/v1", "CronJob", "/spec/jobTemplate/spec/template"}; }
  static Builder holder(std::string_view kind) { return {"apps/v1", kind, "/spec/template"}; }
  static Builder custom(std::string_view api_version, std::string_view kind, std::string pod_template) {
    return {api_version, kind, std::move(pod_template)};
  }

  [[nodiscard]] Builder with(const std::string& pointer, Value value) const {
    Builder copy = *this;
    value.view().exists() ? copy.object_.set(pointer, std::move(value)) : copy.object_.erase(pointer);
    return copy;
  }
  [[nodiscard]] Builder in_pod(const std::string& pointer, Value value) const {
    return with(template_ + pointer, std::move(value));
  }

  [[nodiscard]] Builder name(std::string_view text) const { return with("/metadata/name", text); }
  [[nodiscard]] Builder label(std::string_view key, Value text) const {
    return with(label_pointer("", key), std::move(text));
  }
  [[nodiscard]] Builder annotation(std::string_view key, std::string_view text) const {
    return with(annotation_pointer("", key), text);
  }
  [[nodiscard]] Builder queue(std::string_view text) const { return label(queue_label, text); }
  [[nodiscard]] Builder no_queue() const { return with("/metadata/labels", {}); }
  [[nodiscard]] Builder parallelism(int count) const { return with("/spec/parallelism", count); }
  [[nodiscard]] Builder wall_time(std::int64_t seconds) const {
    return with("/spec/activeDeadlineSeconds", seconds);
  }
  [[nodiscard]] Builder suspended() const { return with("/spec/suspend", true); }
  [[nodiscard]] Builder request(std::string_view resource, std::string_view amount) const {
    return in_pod(child_pointer("/spec/containers/0/resources/requests", resource), amount);
  }
  [[nodiscard]] Builder limit(std::string_view resource, std::string_view amount) const {
    return in_pod(child_pointer("/spec/containers/0/resources/limits", resource), amount);
  }
  [[nodiscard]] Builder cpu(int count) const { return request("cpu", std::to_string(count)); }
  [[nodiscard]] Builder gpus(int count) const { return limit("nvidia.com/gpu", std::to_string(count)); }
  [[nodiscard]] Builder selector(std::string_view key, std::string_view value) const {
    return in_pod(child_pointer("/spec/nodeSelector", key), value);
  }
  // Adds a term of one expression to the required node affinity.
  [[nodiscard]] Builder term(const std::string& expression) const {
    return in_pod(
        "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/-",
        yaml("{matchExpressions: [" + expression + "]}"));
  }
  [[nodiscard]] Builder owned_by(JsonView owner) const {
    return with("/metadata/ownerReferences/-", Value::object({{"apiVersion", owner["apiVersion"]},
                                                              {"kind", owner["kind"]},
                                                              {"name", owner["metadata"]["name"]},
                                                              {"uid", owner["metadata"]["uid"]},
                                                              {"controller", true}}));
  }

  operator Value() const { return object_; }  // NOLINT(google-explicit-constructor)

 private:
  Builder(std::string_view api_version, std::string_view kind, std::string pod_template)
      : template_(std::move(pod_template)) {
    object_ = Value::object({{"apiVersion", api_version}, {"kind", kind}});
    object_.set("/metadata/name", "train");
    object_.set(label_pointer("", queue_label), "main");
    object_.set(template_ + "/spec/containers/-",
                Value::object({{"name", "main"}, {"image", "registry.example/app"}}));
  }

  std::string template_;
  Value object_;
};

}  // namespace queuegate::test
