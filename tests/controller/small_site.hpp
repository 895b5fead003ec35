#pragma once

#include <fmt/format.h>

#include <stdexcept>

#include "queuegate/controller/replica.hpp"
#include "queuegate/decide/record_of.hpp"
#include "support/fake_api.hpp"
#include "support/scratch_folder.hpp"
#include "support/yaml.hpp"

namespace queuegate::controller {

inline constexpr Time site_epoch{Seconds{1'800'000'000}};

inline std::string queue_document(std::string_view name, std::string_view spec) {
  return fmt::format("apiVersion: queuegate.io/v1\nkind: Queue\nmetadata: {{name: {}}}\nspec: {}\n---\n",
                     name, spec);
}

// A running Job of alice's in the queue "main".
inline Value stored_job(std::string_view name, int cpus) {
  Value job = test::yaml(R"({apiVersion: batch/v1, kind: Job,
    metadata: {namespace: team, creationTimestamp: "2027-01-15T08:00:00Z",
               labels: {kueue.x-k8s.io/queue-name: main, project: x}, annotations: {queuegate.io/user: alice}},
    spec: {activeDeadlineSeconds: 7200, template: {spec: {containers: [{name: main}]}}},
    status: {startTime: "2027-01-15T08:00:00Z", active: 1}})");
  job.set("/metadata/name", name);
  job.set("/metadata/uid", name);
  if (cpus > 0) {
    job.set("/spec/template/spec/containers/0/resources/requests/cpu", std::to_string(cpus));
  }
  return job;
}

inline WorkloadRecord job_record(const Policy& policy, JsonView job) {
  auto record = record_of(policy, ClusterState{}, job);
  if (!record) {
    throw std::invalid_argument("the Job is in no queue");
  }
  return *record;
}

inline test::FakeApi::Interceptor refuse_paths(std::string part, int status) {
  return [part = std::move(part), status](const kube::Request& request) {
    return request.path.find(part) == std::string::npos ? std::nullopt
                                                        : std::optional(kube::Response{.status = status});
  };
}

// Real replicas on a fake API server, with a queue of four CPUs. The clock stands still.
struct SmallSite {
  test::FakeApi api;
  ManualClock clock{site_epoch};
  test::ScratchFolder folder;
  Strings tolerated_kinds;
  std::chrono::milliseconds discovery_interval{50};

  SmallSite() { set_policy(queue_document("main", "{limits: [{max: {cpu: 4}}]}")); }

  void set_policy(std::string_view text) { folder.write("policy.yaml", text); }

  std::unique_ptr<Replica> make(const std::string& address = "a:1") {
    return std::make_unique<Replica>(ReplicaOptions{.policy_paths = {folder.path()},
                                                    .ns = "own",
                                                    .advertise = address,
                                                    .timers = {.discovery_interval = discovery_interval},
                                                    .tolerated_kinds = tolerated_kinds},
                                     api, clock);
  }

  std::unique_ptr<Replica> serve(const std::string& address = "a:1") {
    auto replica = make(address);
    replica->start();
    if (!test::eventually([&] { return replica->ready(); })) {
      throw std::runtime_error("the replica did not become ready");
    }
    return replica;
  }

  // What the replica's engine says to a new Job.
  static Verdict ask(Replica& replica, int cpus, bool dry_run = true, std::string_view name = "new") {
    Value job = stored_job(name, cpus);
    job.erase("/status");
    const Mutation mutation = replica.engine().mutate({.object = job, .ns = "team", .user = "alice"});
    return mutation.decision.verdict == Verdict::retry
               ? Verdict::retry
               : replica.engine()
                     .validate({.object = mutation.object, .ns = "team", .user = "alice"}, dry_run)
                     .verdict;
  }

  static bool comes_to_have_room_for(Replica& replica, int cpus) {
    return test::eventually(
        [&] { return ask(replica, cpus) == Verdict::allow && ask(replica, cpus + 1) == Verdict::deny; });
  }

  // The fake API server makes no pods, and the charge for a deleted Job's unseen pods needs time to run out.
  // A Job that finishes first leaves no such charge.
  void finish_and_remove(std::string_view name) {
    Value job = stored_job(name, 0);
    job.set("/status/conditions", test::yaml("[{type: Complete, status: 'True'}]"));
    api.store(job_kind().api, job);
    api.remove(kube::path_of(job_kind().api, "team", name));
  }
};

}  // namespace queuegate::controller
