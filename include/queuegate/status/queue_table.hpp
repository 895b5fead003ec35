#pragma once

#include <span>
#include <string>

#include "queuegate/base/json/json.hpp"

namespace queuegate::status {

struct TableStyle {
  bool with_namespaces = false;
  bool colour = false;
};

// The `status` of QueueStatus objects as tables: the queues, their limits and budgets with bars, and the head
// of each line.
std::string queue_tables(std::span<const JsonView> statuses, const TableStyle& style);

}  // namespace queuegate::status
