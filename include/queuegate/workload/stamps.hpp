#pragma once

#include <array>
#include <string>
#include <string_view>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/text/text.hpp"

namespace queuegate {

inline constexpr std::string_view job_uid_label = "batch.kubernetes.io/controller-uid";
inline constexpr std::string_view queue_label = "kueue.x-k8s.io/queue-name";
inline constexpr std::string_view priority_class_label = "kueue.x-k8s.io/priority-class";
inline constexpr std::string_view max_exec_time_label = "kueue.x-k8s.io/max-exec-time-seconds";
inline constexpr std::string_view kueue_gate_annotation = "kueue.x-k8s.io/admission-gated-by";
inline constexpr std::string_view prebuilt_workload_label = "kueue.x-k8s.io/prebuilt-workload-name";
// The name of the scheduling gate, and of the gate in Kueue's annotation.
inline constexpr std::string_view hold_gate = "queuegate.io/hold";

// Annotations that only queuegate writes.
namespace stamp {
inline constexpr std::string_view user = "queuegate.io/user";
inline constexpr std::string_view groups = "queuegate.io/groups";
inline constexpr std::string_view queue = "queuegate.io/queue";
inline constexpr std::string_view flavors = "queuegate.io/flavors";
inline constexpr std::string_view routed_from = "queuegate.io/routed-from";
inline constexpr std::string_view held = "queuegate.io/held";
inline constexpr std::string_view edits = "queuegate.io/edits";
// On a workload that a controller made from a template or for a wrapper: the kind of that owner.
inline constexpr std::string_view submitted_as = "queuegate.io/submitted-as";
// These two are on pod templates only. They keep a pod that outlives its workload on the workload's accounts,
// where those follow from something that the pod does not show.
inline constexpr std::string_view rules = "queuegate.io/rules";
inline constexpr std::string_view labels = "queuegate.io/labels";
// On a pod template or a Pod: the devices that its claims stood for at admission.
inline constexpr std::string_view devices = "queuegate.io/devices";
// The uid of the workload or wrapper that is charged in this object's place.
inline constexpr std::string_view charged_to = "queuegate.io/charged-to";
// On a pod of a pod group: "NAME/SIZE".
inline constexpr std::string_view pod_group = "queuegate.io/pod-group";
// Beside Kueue, on a held workload whose suspend flag queuegate has set.
inline constexpr std::string_view suspended = "queuegate.io/suspended";
// When a workload was released whose controller had started it already, with its pods gated.
inline constexpr std::string_view released = "queuegate.io/released";
inline constexpr auto all =
    std::to_array({user, groups, queue, flavors, routed_from, held, edits, submitted_as, rules, labels,
                   devices, charged_to, pod_group, suspended, released});
}  // namespace stamp

// `owner` is an object or a template: whatever has a `metadata`. The text is empty if the key is absent.
std::string_view annotation_of(JsonView owner, std::string_view key);
std::string_view label_of(JsonView owner, std::string_view key);
std::string annotation_pointer(std::string_view owner_pointer, std::string_view key);
std::string label_pointer(std::string_view owner_pointer, std::string_view key);

// An empty text removes the annotation, and the map too if the annotation was the only one.
void set_annotation(Value& object, std::string_view owner_pointer, std::string_view key,
                    std::string_view text);

// A list in a stamp is comma-separated. A group from LDAP has commas of its own, so , and % are
// percent-encoded.
std::string encode_groups(const Strings& groups);
Strings decode_groups(std::string_view text);

}  // namespace queuegate
