#pragma once

#include "edits/draft.hpp"
#include "subject.hpp"

namespace queuegate {

// The three apply functions give a `changed` warning for every value of the user's that they replace.

Findings apply_defaults(const Subject& subject, const QueueRef& queue, Draft& draft);
// Applies every rule's defaults, then every cap, then every set. A rule in warn mode only says what it would
// do.
Findings apply_rules(const Subject& subject, const std::vector<const Rule*>& rules, Draft& draft);

// Applies the rules' `field` edits, and no others, to the owner of the subject's template.
Findings apply_to_template_owner(const Subject& subject, const std::vector<const Rule*>& rules,
                                 Draft& template_owner);

// "spec.backoffLimit from 6 to 2".
std::string describe_edit(const Subject& subject, const Edit& edit);

}  // namespace queuegate
