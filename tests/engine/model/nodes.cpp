#include "nodes.hpp"

#include "site.hpp"

namespace queuegate::model {

void add_nodes(ApiServer& api) {
  for (const std::string& pool : all_pools) {
    Value node = Value::object({{"apiVersion", "v1"}, {"kind", "Node"}});
    node.set("/metadata/name", pool);
    node.set("/metadata/labels/pool", pool);
    node.set(
        "/status/allocatable",
        Value::object({{"cpu", "1000"}, {"pods", "110"}, {"nvidia.com/gpu", std::to_string(gpus_per_node)}}));
    node.set("/status/conditions/-", Value::object({{"type", "Ready"}, {"status", "True"}}));
    api.create(std::move(node));
  }
}

int free_gpus(const ApiServer& api, const std::string& node) {
  int free = gpus_per_node;
  for (const auto& [key, pod] : api.all(ObjectKind::pod)) {
    free -= !pod->finished && pod->node == node ? pod->gpus : 0;
  }
  return free;
}

void run_scheduler(ApiServer& api) {
  for (const ObjectPtr& pod : api.list(ObjectKind::pod)) {
    if (!pod->node.empty() || pod->suspended) {
      continue;
    }
    for (const std::string& node : all_pools) {
      if ((pod->pool.empty() || pod->pool == node) && free_gpus(api, node) >= pod->gpus) {
        Value bound = pod->json;
        bound.set("/spec/nodeName", node);
        api.update(pod, std::move(bound));
        break;
      }
    }
  }
}

void run_kubelets(ApiServer& api, Timeline& timeline) {
  for (const ObjectPtr& pod : api.list(ObjectKind::pod)) {
    if (pod->node.empty()) {
      continue;
    }
    if (pod->finished) {
      if (pod->deleted_at) {
        api.erase(pod);
      }
    } else if (!pod->started) {
      Value running = pod->json;
      running.put("status",
                  Value::object({{"phase", "Running"}, {"startTime", format_time(timeline.now())}}));
      api.update(pod, std::move(running));
    } else if ((pod->deleted_at && timeline.has_come(*pod->deleted_at)) ||
               (pod->wall_time && timeline.has_come(*pod->started + *pod->wall_time))) {
      end_pod(api, pod, "Failed", timeline.now());
    }
  }
}

void end_pod(ApiServer& api, const ObjectPtr& pod, std::string_view phase, Time now) {
  Value container;
  container.set("/state/terminated/finishedAt", format_time(now));
  Value ended = pod->json;
  ended.set("/status/phase", phase);
  ended.set("/status/containerStatuses/-", std::move(container));
  api.update(pod, std::move(ended));
}

}  // namespace queuegate::model
