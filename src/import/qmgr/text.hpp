#pragma once

#include <string>
#include <vector>

#include "draft.hpp"
#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/text/lower_case.hpp"

namespace queuegate::importer {

struct Attribute {
  // "resources_max.walltime".
  std::string name;
  // Without quotes; the values of a list are joined by commas.
  std::string value;
  Position position;
};

// A queue, or the server.
struct QmgrObject {
  std::string name;
  std::vector<Attribute> attributes;

  // Ignores case, as qmgr does.
  [[nodiscard]] const Attribute* find(std::string_view attribute) const;
  [[nodiscard]] bool is_true(std::string_view attribute) const;
  [[nodiscard]] bool is_false(std::string_view attribute) const;
};

struct QmgrConfig {
  QmgrObject server;
  std::vector<QmgrObject> queues;
};

// Adds the file's objects to the site. Lines that it cannot read, and other objects, go to the draft.
void read_qmgr_text(const TextFile& file, QmgrConfig& site, Draft& draft);

// At the commas, without the blanks around them.
Strings list_values(std::string_view text);

}  // namespace queuegate::importer
