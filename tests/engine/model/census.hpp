#pragma once

#include <map>
#include <set>
#include <vector>

#include "api_server.hpp"
#include "site.hpp"

namespace queuegate::model {

// The pods of one workload: those that exist, and those that the Job controller is still to make.
struct Claim {
  // The workload. For the pods of a deleted Job, the Job's uid.
  std::string_view uid;
  const Identity* identity = nullptr;
  std::string_view pool;
  int pods = 0;
  // Of each pod.
  int gpus = 0;
  int cpus = 0;
  // The pods exist or may be made at any moment, so the limits that wait count them.
  bool released = false;
};

// One limit, for one of those who have a share of their own.
struct Account {
  const LimitSpec* limit = nullptr;
  std::string subject;
  auto operator<=>(const Account&) const = default;
};
using Totals = std::map<Account, int>;

// Counts pods from the API server's objects, without the ledger.
class Census {
 public:
  Census(const Site& site, const ApiServer& api) : site_(site), api_(api) {}

  // `enforced` is whether queuegate could have refused the write.
  void observe(const Write& write, bool enforced);

  // A pod is charged by the stamps that its Job's template had. They are missing or outdated if the Job went
  // round the webhooks, or came under a limit after its start. Only the spec of such a Job is certain to
  // count. That is a known limit.
  void outdate_all_stamps();
  [[nodiscard]] bool has_outdated_stamps(const Object& object) const;

  // What the workloads certainly hold. No limit may be below these totals.
  [[nodiscard]] std::vector<Claim> least_claims() const;
  // What the documentation lets queuegate charge. A workload that fits beside these must start.
  [[nodiscard]] std::vector<Claim> most_claims() const;
  [[nodiscard]] Claim most_claim_of(const Object& workload) const;

  [[nodiscard]] Totals totals(const std::vector<Claim>& claims) const;
  // Whether any limit counts the workload.
  [[nodiscard]] bool is_counted(const Object& workload) const;
  // A Job's pod has the identity of its Job, and keeps it when the Job is gone.
  [[nodiscard]] const Identity& identity_of(const Object& object) const;
  // How many pods the Job has or will have, if it may run. Terminating pods are left out.
  [[nodiscard]] int wanted_pods_of(const Object& job) const;

 private:
  void follow_labels(const Write& write, bool enforced);

  struct Origin {
    std::string job_uid;
    Identity identity;
  };
  [[nodiscard]] std::vector<const LimitSpec*> limits_on(const Identity& identity,
                                                        std::string_view pool) const;

  [[nodiscard]] bool leaves_limit(const Object& before, const Object& after) const;

  const Site& site_;
  const ApiServer& api_;
  // By the uid of a pod that the Job controller made.
  std::map<std::string, Origin> origins_;
  // The uids of Jobs.
  std::set<std::string> outdated_;
};

}  // namespace queuegate::model
