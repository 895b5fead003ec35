#pragma once

#include "api_server.hpp"

// kube-scheduler and the kubelets. Each pool has one node, which is named after the pool.
namespace queuegate::model {

// Only GPUs run out on a node.
inline constexpr int gpus_per_node = 8;

void add_nodes(ApiServer& api);
int free_gpus(const ApiServer& api, const std::string& node);

// Binds each pod to the first node that suits it and has room.
void run_scheduler(ApiServer& api);
// Starts the bound pods. A pod ends at its deadline, or with the end of its grace period.
void run_kubelets(ApiServer& api, Timeline& timeline);
void end_pod(ApiServer& api, const ObjectPtr& pod, std::string_view phase, Time now);

}  // namespace queuegate::model
