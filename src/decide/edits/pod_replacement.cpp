#include "edits/pod_replacement.hpp"

#include "record_fields.hpp"

namespace queuegate {
namespace {

constexpr std::string_view replacement_pointer = "/spec/podReplacementPolicy";

}  // namespace

// The API server fills the field in, and a server that does not know the field drops it.
bool replaces_pods_early(const Kind& kind, JsonView object) {
  return kind.is_job() && object.at(replacement_pointer).text() == "TerminatingOrFailed";
}

void delay_pod_replacement(const Kind& kind, const Charges& charges, Value& object) {
  if (replaces_pods_early(kind, object) && charges.has_enforced_limit()) {
    object.set(replacement_pointer, "Failed");
  }
}

void delay_pod_replacement(const Subject& subject, Value& object) {
  if (subject.policy.settings.mode == Mode::enforce && replaces_pods_early(subject.kind, object)) {
    const WorkloadRecord record = stored_record(subject, subject.read(object));
    if (!record.queue.empty()) {
      delay_pod_replacement(subject.kind, charges_of(subject.policy, record), object);
    }
  }
}

}  // namespace queuegate
