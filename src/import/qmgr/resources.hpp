#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "qmgr/text.hpp"
#include "queuegate/base/units/quantity.hpp"

namespace queuegate::importer {

// A PBS resource that is an amount, and its places in a policy; a place is empty where there is none.
struct PbsResource {
  std::string_view name;
  // Its key in a limit's max.
  std::string_view limited;
  // Pointers into require and into defaults.
  std::string_view bound;
  std::string_view default_value;
};

// Null for any other resource.
const PbsResource* find_pbs_resource(std::string_view name);

// Seconds for walltime, bytes for memory.
std::optional<Quantity> parse_pbs_amount(const PbsResource& resource, std::string_view text);
Value policy_amount(const PbsResource& resource, Quantity amount);

// Appends to spec.limits if the attribute is one of the run and queue limits, and says whether it was.
bool read_limit_attribute(const Attribute& attribute, std::string_view owner, Value& spec, Draft& draft);

}  // namespace queuegate::importer
