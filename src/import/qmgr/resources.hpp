#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "qmgr/text.hpp"
#include "queuegate/base/units/quantity.hpp"

namespace queuegate::importer {

// A PBS resource that is an amount, and the policy fields for that resource. A field that does not exist is
// "".
struct PbsResource {
  std::string_view name;
  // The resource's key in a limit's max.
  std::string_view limited;
  // Pointers into require and into defaults.
  std::string_view bound;
  std::string_view default_value;
};

// Returns null for a resource that is not a known amount.
const PbsResource* find_pbs_resource(std::string_view name);

// The amount is in seconds for walltime, and in bytes for memory.
std::optional<Quantity> parse_pbs_amount(const PbsResource& resource, std::string_view text);
Value policy_amount(const PbsResource& resource, Quantity amount);

// If the attribute is a run limit or a queue limit, appends to spec.limits and returns true.
bool read_limit_attribute(const Attribute& attribute, std::string_view owner, Value& spec, Draft& draft);

}  // namespace queuegate::importer
