#pragma once

#include <string>
#include <vector>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/manifest/document.hpp"

// Another batch system's configuration, as a policy.
namespace queuegate::importer {

struct Imported {
  // YAML with comments. Empty if any problem is an error.
  std::string policy;
  // A warning for each setting that is not carried over; an error for input that cannot be read.
  Problems problems;
};

struct TextFile {
  std::string name;
  std::string text;
};

// What qmgr prints for `print server`, `list queue` and `list server`, in PBS and in Torque.
Imported import_qmgr(const std::vector<TextFile>& files);

// Batch on GKE's BatchQueue, BatchPriority, BatchJobConstraint, BatchCostModel and BatchBudget.
Imported import_kbatch(const Documents& documents);

}  // namespace queuegate::importer
