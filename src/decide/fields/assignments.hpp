#pragma once

#include <cstdint>

#include "edits/draft.hpp"
#include "subject.hpp"

namespace queuegate {

// Each gives a `changed` warning for every value of the user's that it replaces.
Findings apply_defaults(const Subject& subject, const QueueRef& queue, Draft& draft);
// All the defaults, then all the caps, then all that is set. A rule in warn mode only says what it would do.
Findings apply_rules(const Subject& subject, const std::vector<const Rule*>& rules, Draft& draft);

// Only the `field` edits, on the holder of the subject's template.
Findings apply_to_template_owner(const Subject& subject, const std::vector<const Rule*>& rules,
                                 Draft& template_owner);

// "spec.backoffLimit from 6 to 2".
std::string describe_edit(const Subject& subject, const Edit& edit);

}  // namespace queuegate
