#pragma once

#include "job_controller.hpp"
#include "oracle.hpp"
#include "release_loop.hpp"
#include "replicas.hpp"

namespace queuegate::model {

inline const Strings all_namespaces{"lab", "shop"};

// A cluster with queuegate in it. The steps of a scenario act on its parts.
struct World {
  World(Site first_site, bool has_standby, Journal& shared_journal);

  Journal& journal;
  Timeline timeline;
  Site site;
  ApiServer api{timeline, journal};
  Oracle oracle{site, api, timeline};
  JobController job_controller{api, timeline};
  Replicas replicas;
  ReleaseLoop release_loop{api, timeline, journal};
  // Until then the garbage collector does nothing.
  Time collector_stalled_until;
  // What becomes of the next write of a user.
  Fate next_fate;
  // What each workload was created from, by name.
  std::map<std::string, Manifest> manifests;

  Answer create(const Manifest& manifest);
  void update(const ObjectPtr& workload, const std::function<void(Value&)>& edit);
  void edit_policy(const std::function<void(Site&)>& edit);
  void set_default_cpus(const std::string& ns, int cpus);

  // Lets the parts work while that much time passes.
  void pass(Millis span);
  // Waits until every lag, grace period and back-off is over, and then checks what must hold at rest.
  void rest();
  // Ends every workload. The ledger must then be empty, and must admit a Job of the largest size.
  void check_that_nothing_leaks();

 private:
  void work();
};

}  // namespace queuegate::model
