#pragma once

#include "support/toy_cluster.hpp"

namespace queuegate::test {

inline Builder cpu_job(const std::string& name, int cpus = 1) { return Builder::job().name(name).cpu(cpus); }

inline std::string waiting_limit(int cpus) {
  return "{limits: [{max: {cpu: " + std::to_string(cpus) + "}, whenExceeded: wait}]}";
}

// A pod as the Job controller makes it.
inline Value pod_of(const Value& job, const std::string& name) {
  Value pod = Builder::pod().no_queue().owned_by(job);
  pod.put("spec", job.at("/spec/template/spec"));
  pod.set("/metadata/annotations", job.at("/spec/template/metadata/annotations"));
  pod.set("/metadata/name", name);
  pod.set("/metadata/creationTimestamp", job["metadata"]["creationTimestamp"]);
  return pod;
}

inline Strings names_of(const std::vector<Admitted>& answers) {
  Strings names;
  for (const Admitted& answer : answers) {
    names.push_back(answer.object["metadata"]["name"].str());
  }
  return names;
}

// What a drain of the present policy's queues would remember.
inline LoadOptions draining(const ToyCluster& cluster) {
  LoadOptions options;
  for (const Queue* queue : all_queues(*cluster.engine.policy())) {
    options.earlier_queues.push_back(queue->definition);
  }
  return options;
}

}  // namespace queuegate::test
