#pragma once

#include <fmt/format.h>

#include <map>
#include <stdexcept>
#include <string>

#include "queuegate/base/json/pointer.hpp"
#include "queuegate/policy/load/load.hpp"
#include "queuegate/schedule/nodes/node_cache.hpp"
#include "queuegate/schedule/schedule.hpp"
#include "queuegate/workload/pod_request.hpp"
#include "support/yaml.hpp"

namespace queuegate::test {

// A midnight.
inline constexpr Time scene_start{Seconds{1'800'057'600}};

inline std::string policy_document(std::string_view kind, std::string_view name, std::string_view spec) {
  return fmt::format("---\napiVersion: queuegate.io/v1\nkind: {}\nmetadata: {{name: \"{}\"}}\nspec: {}\n",
                     kind, name, spec);
}

inline std::string queue_document(std::string_view spec, std::string_view name = "main") {
  return policy_document("Queue", name, spec);
}

inline PolicyPtr scene_policy(const std::string& text, const LoadOptions& options = {}) {
  const LoadedPolicy loaded = load_policy(read_documents(text, "policy.yaml"), options);
  if (!loaded.policy) {
    throw std::invalid_argument(loaded.problems.front().str());
  }
  return loaded.policy;
}

// A Job. Its name is its uid too.
struct Work {
  std::string name;
  // One pod's requests, and the rest of its spec.
  std::string requests = "{cpu: 1}";
  std::optional<int> wall_time;
  std::string user = "alice";
  std::string queue = "main";
  std::int64_t pods = 1;
  std::string spec = "{}";
  std::string ns = "team";
};

// A ledger and nodes that a test moves forward by hand, as the release loop would.
class Scene {
 public:
  explicit Scene(const std::string& policy) : ledger(scene_policy(policy), clock) {}

  [[nodiscard]] WorkloadRecord record_for(const Work& work) const {
    return {.kind = "Job",
            .ns = work.ns,
            .name = work.name,
            .uid = work.name,
            .resource_version = "1",
            .queue = work.queue,
            .user = work.user,
            .submitted_kind = "Job",
            .pods = {{.count = work.pods,
                      .per_pod = read_resources(yaml(work.requests)),
                      .demands = std::make_shared<const NodeDemands>(NodeDemands::read(yaml(work.spec)))}},
            .wall_time = work.wall_time ? std::optional(Seconds{*work.wall_time}) : std::nullopt,
            .created = clock.now()};
  }

  void hold_record(WorkloadRecord record) {
    record.held_since = clock.now() + std::chrono::microseconds{++arrivals_};
    ledger.observe(std::move(record));
  }
  void hold(const Work& work) { hold_record(record_for(work)); }

  void start(WorkloadRecord record) {
    record.resource_version = "2";
    record.held_since.reset();
    record.released = true;
    record.running = true;
    record.started = clock.now();
    keys_[record.name] = record.key();
    ledger.observe(std::move(record));
  }

  // With its one pod on the node, if one is named.
  void run(const Work& work, const std::string& node = "") {
    start(record_for(work));
    if (!node.empty()) {
      put_pod(work.name, work.requests, node);
    }
  }

  void finish(const std::string& name) {
    ledger.forget(keys_.at(name));
    drop_pod(name);
  }

  // `extra` is more members of the Node, each after a comma.
  void put_node(const std::string& name, std::string_view allocatable, std::string_view labels = "{}",
                std::string_view extra = "") {
    Value node = yaml(fmt::format("{{metadata: {{name: {}, labels: {}}}{}}}", name, labels, extra));
    node.set("/status/allocatable/pods", "110");
    const Value amounts = yaml(allocatable);
    for (const auto& [resource, amount] : amounts.view().members()) {
      node.set(child_pointer("/status/allocatable", resource), amount);
    }
    node_cache.observe("Node", node);
  }

  [[nodiscard]] Value pod_object(const std::string& owner, std::string_view requests,
                                 const std::string& node = "", std::string_view owner_kind = "Job") const {
    return yaml(
        fmt::format("{{metadata: {{name: {0}, uid: pod-{0}, creationTimestamp: '{1}', ownerReferences: "
                    "[{{kind: {2}, uid: {0}, controller: true}}]}}, "
                    "spec: {{nodeName: '{3}', containers: [{{resources: {{requests: {4}}}}}]}}}}",
                    owner, format_time(clock.now()), owner_kind, node, requests));
  }
  void put_pod(const std::string& owner, std::string_view requests, const std::string& node,
               std::string_view owner_kind = "Job") {
    node_cache.observe("Pod", pod_object(owner, requests, node, owner_kind));
  }
  void drop_pod(const std::string& owner) { node_cache.forget("Pod", pod_object(owner, "{}")); }

  // Plans, starts what the plan releases, and gives their names.
  Strings pass(const schedule::FailedReleases& failed = {}) {
    plan = schedule::plan_releases(ledger.snapshot(), node_cache.table(ledger), plan.nodes, failed);
    Strings names;
    for (const RecordPtr& record : plan.releases) {
      if (ledger.reserve_release(*record).grant != Grant::granted) {
        throw std::logic_error("the ledger refused to release " + record->name);
      }
      start(*record);
      names.push_back(record->name);
    }
    return names;
  }

  void wait(int seconds) { clock.advance(Seconds{seconds}); }

  [[nodiscard]] const schedule::Waiting& waiting(const std::string& name) const {
    for (const schedule::Waiting& entry : plan.waiting) {
      if (entry.workload->name == name) {
        return entry;
      }
    }
    throw std::out_of_range(name + " is not waiting");
  }

  // In seconds from the start of the scene; -1 for none.
  [[nodiscard]] std::int64_t estimate(const std::string& name) const {
    return offset(waiting(name).estimated_start);
  }
  static std::int64_t offset(std::optional<Time> time) {
    return time ? std::chrono::floor<Seconds>(*time - scene_start).count() : -1;
  }

  [[nodiscard]] Strings reserved_nodes() const {
    Strings names;
    for (const auto& [name, reserved] : plan.nodes.reserved) {
      names.push_back(name);
    }
    return names;
  }

  ManualClock clock{scene_start};
  Ledger ledger;
  schedule::NodeCache node_cache;
  schedule::Plan plan;

 private:
  std::int64_t arrivals_ = 0;
  std::map<std::string, std::string> keys_;
};

}  // namespace queuegate::test
