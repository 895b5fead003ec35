#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "queuegate/manifest/document.hpp"
#include "queuegate/offline/formats/formats.hpp"

// What a draft policy would have done to the workloads that are there.
namespace queuegate::offline {

enum class Effect : std::uint8_t { refused, over_limit, held, edited, warned };

struct Affected {
  std::string kind;
  std::string ns;
  std::string name;
  std::string message;
};

struct AuditCause {
  Effect effect = Effect::refused;
  // A code, or for an edit the field.
  std::string cause;
  Position source;
  std::vector<Affected> workloads;
};

struct Audit {
  // By effect, then the most workloads first.
  std::vector<AuditCause> causes;
  Tally tally;
  std::size_t edited = 0;
};

// Submits each unfinished workload again, oldest first and in its creator's name, to a cluster that has
// only the other objects. With a namespace, the others still count but are not reported.
Audit audit(const PolicyPtr& policy, std::vector<Document> objects, const std::string& ns, Time now);

std::string audit_text(const Audit& audit, const Style& style);
Value to_json(const Audit& audit);

}  // namespace queuegate::offline
