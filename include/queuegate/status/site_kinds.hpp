#pragma once

#include <string_view>
#include <vector>

#include "queuegate/base/json/json.hpp"
#include "queuegate/policy/model/policy.hpp"

// A site's WorkloadKinds reach those who cannot read its policy through the QueueStatus objects.
namespace queuegate::status {

// The `workloadKinds` of a status: the kinds that are not built in. Null if there are none.
Value own_kinds_json(const Policy& policy);

// The built-in kinds, and those that the statuses tell of. The latter have no pod sets.
class SiteKinds {
 public:
  explicit SiteKinds(JsonView statuses = {});

  [[nodiscard]] const std::vector<Kind>& all() const { return kinds_; }
  // Null if there is none.
  [[nodiscard]] const Kind* find(std::string_view group, std::string_view kind) const;
  // The kind of workload that kubectl would call "job", "jobs", "Job.batch" or "jobs.v1.batch".
  [[nodiscard]] const Kind* named(std::string_view word) const;

 private:
  std::vector<Kind> kinds_;
};

}  // namespace queuegate::status
