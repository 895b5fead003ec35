#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "queuegate/manifest/document.hpp"
#include "queuegate/offline/formats/formats.hpp"

// What a draft policy would have done to the workloads that exist.
namespace queuegate::offline {

// `unknown` means that the effect depends on a group which the workload's creator may or may not be in.
enum class Effect : std::uint8_t { refused, over_limit, held, edited, warned, unknown };

struct Affected {
  std::string kind;
  std::string ns;
  std::string name;
  std::string message;
};

struct AuditCause {
  Effect effect = Effect::refused;
  // A finding's code, an edited field, or "groups-unknown".
  std::string cause;
  Position source;
  std::vector<Affected> workloads;
};

struct Audit {
  // Sorted by effect, then by the number of workloads, largest first.
  std::vector<AuditCause> causes;
  Tally tally;
  std::size_t edited = 0;
};

// Submits each unfinished workload again, oldest first and in its creator's name, to a cluster that has
// only the other objects. If `ns` is not empty, the workloads of other namespaces count but are not reported.
Audit audit(const PolicyPtr& policy, std::vector<Document> objects, const std::string& ns, Time now);

std::string audit_text(const Audit& audit, const Style& style);
Value to_json(const Audit& audit);

}  // namespace queuegate::offline
