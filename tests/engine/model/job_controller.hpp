#pragma once

#include "api_server.hpp"

namespace queuegate::model {

// Follows syncJob and manageJob of Kubernetes 1.34. Unlike them it replaces a failed pod with no back-off,
// which is the worst case for a limit, and it never gives up on a Job.
class JobController {
 public:
  JobController(ApiServer& api, Timeline& timeline) : api_(api), timeline_(timeline) {}

  // Until then the controller does nothing.
  Time stalled_until;
  // Until then the controller makes and deletes pods, but writes no status.
  Time silent_until;

  void run();

 private:
  void sync(const ObjectPtr& job);
  void create_pod(const Object& job);

  ApiServer& api_;
  Timeline& timeline_;
  int pods_made_ = 0;
};

// How many active pods the Job controller wants for a Job that may run.
int wanted_pods(const Object& job, int active, int succeeded);

// The garbage collector's work for deleted Jobs.
void collect_garbage(ApiServer& api);

}  // namespace queuegate::model
