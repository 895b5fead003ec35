#pragma once

#include <string_view>
#include <vector>

#include "queuegate/base/json/json.hpp"
#include "queuegate/policy/model/policy.hpp"

// Researchers cannot read a site's policy, so their commands learn its WorkloadKinds from QueueStatus
// objects.
namespace queuegate::status {

// The `workloadKinds` of a status, which lists the kinds that are not built in. Null if the policy adds no
// kind.
Value own_kinds_json(const Policy& policy);

// The built-in kinds and the kinds that the statuses list. A kind from a status has no pod sets.
class SiteKinds {
 public:
  explicit SiteKinds(JsonView statuses = {});

  [[nodiscard]] const std::vector<Kind>& all() const { return kinds_; }
  // Null if the kind is unknown.
  [[nodiscard]] const Kind* find(std::string_view group, std::string_view kind) const;
  // The kind of workload that kubectl would call "job", "jobs", "Job.batch" or "jobs.v1.batch".
  [[nodiscard]] const Kind* named(std::string_view word) const;

 private:
  std::vector<Kind> kinds_;
};

}  // namespace queuegate::status
