#include "queuegate/manifest/defaults.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <string>

#include "queuegate/base/json/pointer.hpp"
#include "queuegate/base/units/quantity.hpp"

namespace queuegate {
namespace {

void put_default(Value& map, std::string_view key, Value value) {
  const JsonView present = map[key];
  if (!present.exists() || (present.is_string() && present.text().empty() && value.view().is_string())) {
    map.put(key, std::move(value));
  }
}

// Calls `edit` on the map at the pointer, if the value at the pointer is a map.
template <typename Edit>
void edit_map(Value& parent, const std::string& pointer, const Edit& edit) {
  if (parent.at(pointer).is_object()) {
    // The overlay stays valid after it replaces the map, because a Value frees no node before its own end.
    Value map = Value::overlay(parent.at(pointer));
    edit(map);
    parent.set(pointer, std::move(map));
  }
}

template <typename Edit>
void edit_each(Value& parent, const std::string& pointer, const Edit& edit) {
  const JsonView list = parent.at(pointer);
  for (std::size_t index = 0; list.is_array() && index < list.size(); ++index) {
    edit_map(parent, pointer + "/" + std::to_string(index), edit);
  }
}

bool has_null(JsonView node) {
  return !node.exists() || std::ranges::any_of(node.items(), has_null) ||
         std::ranges::any_of(node.members(), [](const auto& member) { return has_null(member.value); });
}

// The API server drops a null field, but turns a null in a map of strings or amounts into "" or 0.
Value without_nulls(JsonView node, std::string_view own_key) {
  if (node.size() == 0) {
    return node;
  }
  Value copy = node.is_array() ? Value::array() : Value::object();
  for (const JsonView item : node.items()) {
    copy.push(without_nulls(item, {}));
  }
  for (const auto& [key, value] : node.members()) {
    if (value.exists()) {
      copy.put(key, without_nulls(value, key));
    } else if (own_key == "labels" || own_key == "annotations" || own_key == "nodeSelector") {
      copy.put(key, "");
    } else if (own_key == "requests" || own_key == "limits" || own_key == "overhead") {
      copy.put(key, "0");
    }
  }
  return copy;
}

// The API server sends every quantity to a webhook as a string.
void spell_amounts(Value& amounts) {
  for (const auto& [name, amount] : amounts.view().members()) {
    if (amount.is_number()) {
      const auto quantity = Quantity::parse(amount.scalar());
      amounts.put(name, quantity && !quantity->is_whole() ? quantity->str() : amount.scalar());
    }
  }
}

void default_resources(Value& resources) {
  edit_map(resources, "/requests", spell_amounts);
  edit_map(resources, "/limits", spell_amounts);
}

void request_limits(Value& container) {
  for (const auto& [name, limit] : container["resources"]["limits"].members()) {
    if (!container["resources"]["requests"][name].exists()) {
      container.set(child_pointer("/resources/requests", name), limit);
    }
  }
}

bool pulls_latest(std::string_view image) {
  const std::string_view name = image.substr(0, image.find('@'));
  const bool tagged = name.substr(name.rfind('/') + 1).find(':') != std::string_view::npos;
  return tagged ? name.ends_with(":latest") : !image.empty() && name.size() == image.size();
}

void default_container(Value& container) {
  put_default(container, "imagePullPolicy",
              pulls_latest(container["image"].text()) ? "Always" : "IfNotPresent");
  put_default(container, "terminationMessagePath", "/dev/termination-log");
  put_default(container, "terminationMessagePolicy", "File");
  put_default(container, "resources", Value::object());
  edit_map(container, "/resources", default_resources);
  edit_each(container, "/ports", [](Value& port) { put_default(port, "protocol", "TCP"); });
}

void default_pod_spec(Value& spec) {
  put_default(spec, "dnsPolicy", "ClusterFirst");
  put_default(spec, "restartPolicy", "Always");
  put_default(spec, "schedulerName", "default-scheduler");
  put_default(spec, "securityContext", Value::object());
  put_default(spec, "terminationGracePeriodSeconds", 30);
  if (spec["serviceAccount"].is_string()) {
    put_default(spec, "serviceAccountName", spec["serviceAccount"]);
  }
  if (spec["serviceAccountName"].is_string()) {
    spec.put("serviceAccount", spec["serviceAccountName"]);
  }
  edit_map(spec, "/resources", default_resources);
  edit_each(spec, "/containers", default_container);
  edit_each(spec, "/initContainers", default_container);
}

void default_pod(Value& pod) {
  edit_map(pod, "/spec", [](Value& spec) {
    put_default(spec, "enableServiceLinks", true);
    edit_each(spec, "/containers", request_limits);
    edit_each(spec, "/initContainers", request_limits);
  });
}

void inherit_template_labels(Value& object) {
  const JsonView own = object["metadata"]["labels"];
  const JsonView inherited = object.at("/spec/template/metadata/labels");
  if ((!own.exists() || (own.is_object() && own.size() == 0)) && inherited.is_object() &&
      inherited.size() > 0) {
    object.set("/metadata/labels", inherited);
  }
}

void default_job(Value& job) {
  inherit_template_labels(job);
  edit_map(job, "/spec", [](Value& spec) {
    if (!spec["parallelism"].exists()) {
      put_default(spec, "completions", 1);
    }
    put_default(spec, "parallelism", 1);
    put_default(spec, "backoffLimit",
                spec["backoffLimitPerIndex"].exists() ? std::numeric_limits<std::int32_t>::max() : 6);
    put_default(spec, "completionMode", "NonIndexed");
    put_default(spec, "suspend", false);
    put_default(spec, "manualSelector", false);
    put_default(spec, "podReplacementPolicy",
                spec["podFailurePolicy"].exists() ? "Failed" : "TerminatingOrFailed");
  });
}

// The Job template gets no Job defaults. The API server adds those defaults when each Job is created.
void default_cron_job(Value& cron_job) {
  edit_map(cron_job, "/spec", [](Value& spec) {
    put_default(spec, "concurrencyPolicy", "Allow");
    put_default(spec, "suspend", false);
    put_default(spec, "successfulJobsHistoryLimit", 3);
    put_default(spec, "failedJobsHistoryLimit", 1);
  });
}

void default_replicas(Value& holder) {
  edit_map(holder, "/spec", [](Value& spec) { put_default(spec, "replicas", 1); });
}

void default_replication_controller(Value& controller) {
  inherit_template_labels(controller);
  default_replicas(controller);
}

struct DefaultedKind {
  std::string_view api_version;
  std::string_view kind;
  const char* pod_spec;
  void (*apply)(Value&);
};

constexpr auto defaulted_kinds = std::to_array<DefaultedKind>({
    {"batch/v1", "Job", "/spec/template/spec", default_job},
    {"v1", "Pod", "/spec", default_pod},
    {"batch/v1", "CronJob", "/spec/jobTemplate/spec/template/spec", default_cron_job},
    {"apps/v1", "Deployment", "/spec/template/spec", default_replicas},
    {"apps/v1", "ReplicaSet", "/spec/template/spec", default_replicas},
    {"apps/v1", "StatefulSet", "/spec/template/spec", default_replicas},
    {"apps/v1", "DaemonSet", "/spec/template/spec", nullptr},
    {"v1", "ReplicationController", "/spec/template/spec", default_replication_controller},
});

}  // namespace

void apply_server_defaults(Value& object) {
  const auto* kind = std::ranges::find_if(defaulted_kinds, [&](const DefaultedKind& known) {
    return known.kind == object["kind"].text() && known.api_version == object["apiVersion"].text();
  });
  if (kind == defaulted_kinds.end()) {
    return;
  }
  if (has_null(object)) {
    object = without_nulls(object, {});
  }
  edit_map(object, kind->pod_spec, default_pod_spec);
  if (kind->apply != nullptr) {
    kind->apply(object);
  }
}

}  // namespace queuegate
